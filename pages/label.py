"""What is this item, and what did my answer change?"""

from sslviz.ui.label.page import show

show()
