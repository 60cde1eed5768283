"""The types that the interface returns, for annotations. Import them under TYPE_CHECKING."""

from kb.graph.elements import Elements as Elements
from kb.graph.gaps import Gap as Gap
from kb.graph.neighbours import Page as Page
from kb.graph.neighbours import Passage as Passage
from kb.graph.neo4j.reading import Rows as Rows
from kb.graph.neo4j.server import Server as Server
from kb.graph.neo4j.sync import Progress as Progress
from kb.graph.neo4j.sync import Synced as Synced
from kb.graph.path import Hop as Hop
from kb.graph.plan import Lesson as Lesson
from kb.graph.related import Related as Related
from kb.graph.topics import Topic as Topic
from kb.importing import Outcome as Outcome
from kb.importing import Report as Report
from kb.markup.sections import Sections as Sections
from kb.markup.sections import Snippet as Snippet
from kb.methods.catalog import Method as Method
from kb.query.search import Found as Found
from kb.review.calibration import Calibration as Calibration
from kb.review.faces import Answer as Answer
from kb.review.faces import Lapse as Lapse
from kb.review.optimize import Fit as Fit
from kb.review.session import Session as Session
from kb.review.session import Turn as Turn
from kb.review.stats import Stats as Stats
from kb.snippets.runner import Run as Run
