"""Another program on a project: each line of its input is a path and rows to label one by one."""

import json
import sys
from pathlib import Path

from sslviz.log import label_by_name
from sslviz.project import Project
from sslviz.review import auditing

for line in sys.stdin:
    path, labels, audits = json.loads(line)
    project = Project(Path(path))
    print("open", flush=True)
    for row, name in labels:
        project.do(label_by_name([row], [name]))
    if audits:
        auditing.start_audit(project, audits)
    print("done", flush=True)
