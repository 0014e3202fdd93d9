"""This package lists the lessons in the order of the lecture."""

from sslviz.lessons.course.cotraining import COTRAINING
from sslviz.lessons.course.energy import ENERGY
from sslviz.lessons.course.forest import FOREST
from sslviz.lessons.course.margin import MARGIN
from sslviz.lessons.course.mixture import MIXTURE
from sslviz.lessons.course.networks import NETWORKS
from sslviz.lessons.course.proof import PROOF
from sslviz.lessons.course.race import RACE
from sslviz.lessons.course.rules import DECISIONS
from sslviz.lessons.course.scales import SCALES
from sslviz.lessons.course.spectrum import KERNELS, SPECTRUM
from sslviz.lessons.course.triangle import TRIANGLE
from sslviz.lessons.course.unlabeled import UNLABELED
from sslviz.lessons.course.walks import WALKS
from sslviz.lessons.course.what_if import WHAT_IF
from sslviz.lessons.demo import Lesson

LESSONS = (
    Lesson("Unlabeled data", [UNLABELED]),
    Lesson("Energy", [ENERGY]),
    Lesson("Walks", [WALKS]),
    Lesson("Decision rules", [DECISIONS]),
    Lesson("What to ask", [WHAT_IF, RACE]),
    Lesson("Learning the graph", [SCALES]),
    Lesson("Spectrum", [SPECTRUM, KERNELS]),
    Lesson("SSL-MLP", [NETWORKS]),
    Lesson("Other families", [MIXTURE, MARGIN, COTRAINING, TRIANGLE]),
    Lesson("Proof", [PROOF]),
    Lesson("Forest", [FOREST]),
)
DEMOS = {demo.key: demo for lesson in LESSONS for demo in lesson.demos}
