"""The Label page. `page` and its dialogs are Streamlit's; `tab` and all that it uses are not."""
