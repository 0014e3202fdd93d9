// A double click is one click. Its second half would land on whatever has taken the button's place.

window.sslvizClicks ??= (event) => {
  const button =
    event.target instanceof Element && event.target.closest(".stButton, .stFormSubmitButton");
  if (button && event.detail > 1) {
    event.preventDefault();
    event.stopPropagation();
  }
};
addEventListener("click", window.sslvizClicks, true);
