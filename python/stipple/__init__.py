"""Read and label Stipple's projects as numpy arrays, with or without a running window.

    with stipple.open("04.stipple") as project:
        xyz = project.points(3)
        project.set_labels(3, classes=model(xyz))
"""

from ._program import Error
from ._project import Project, connect, import_source, open
from ._values import Object, Scan

__version__ = "0.2.0"
__all__ = ["Error", "Object", "Project", "Scan", "connect", "import_source", "open"]
