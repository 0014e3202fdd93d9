"""This package admits visitors and holds their workspaces. It knows HTTP, but not Streamlit."""
