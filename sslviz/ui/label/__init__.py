"""The Label page. `page` and its dialogs are Streamlit's; `desk` and all that it uses are not."""
