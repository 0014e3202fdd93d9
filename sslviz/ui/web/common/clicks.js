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

// A name that is typed in full into a select box is chosen by Tab. Streamlit would drop it.
window.sslvizTabs ??= ({ key, target }) => {
  if (key !== "Tab" || !(target instanceof HTMLInputElement) || target.role !== "combobox") return;
  for (const option of document.querySelectorAll("[role=option]")) {
    const typed = option.textContent === target.value && option.ariaSelected !== "true";
    if (typed && option instanceof HTMLElement) option.click();
  }
};
addEventListener("keydown", window.sslvizTabs, true);
