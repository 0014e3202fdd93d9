"""Who may come in, and what the server holds for them. It knows HTTP, but not Streamlit."""
