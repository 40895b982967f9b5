"""Where a visitor is: their address, their dialog, and their place in a lesson."""

import ipaddress
from dataclasses import dataclass, field, replace
from urllib.parse import urlsplit

from descent_lab import lessons
from descent_lab.lessons import Lesson, Page
from descent_lab.lessons.packing import pack
from descent_lab.scene import Scene, write_link
from descent_lab.scene.model import PHASES
from descent_lab.visit.files import Files


@dataclass(frozen=True)
class Visit:
    files: Files = field(default_factory=Files)
    address: str = ""  # of the app, as the visitor's browser has it
    dialog: str = ""
    offline: bool = False  # in an exported file, where nothing can be computed

    def lesson(self, scene: Scene) -> Lesson | None:
        if not scene.lesson:
            return None
        return lessons.find(scene.lesson, self.files.lesson, scene.question)

    def page(self, scene: Scene) -> Page | None:
        lesson = self.lesson(scene)
        return lesson.pages[scene.page] if lesson else None

    def as_written(self, scene: Scene) -> Scene:
        """The lesson's scene, without what has been changed in it."""
        return lessons.turn(scene, scene.lesson, scene.page, self.files.lesson)

    def asked_step(self, scene: Scene) -> int | None:
        """The step that the lesson's question is about, if it is about one."""
        step = scene.at if scene.phase == PHASES[0] else self.as_written(scene).at
        return step or None  # a scene that was saved before it played asks about the whole run

    def lesson_facts(self, scene: Scene) -> dict[str, object] | None:
        """What the browser needs to move through the lesson's scene."""
        if not (page := self.page(scene)):
            return None
        return {
            "lesson": scene.lesson,
            "number": scene.page + 1,
            "asks": bool(page.predict),
            "askedStep": self.asked_step(scene),
            "phase": scene.phase,
        }

    def strayed(self, scene: Scene) -> bool:
        """Whether the runs are no longer the ones that the lesson's words are about."""
        written = self.as_written(scene)
        return (scene.setup, scene.runs) != (written.setup, written.runs)

    @property
    def private(self) -> bool:
        """Whether the address leads here from this machine only."""
        host = urlsplit(self.address).hostname or ""
        try:
            number = ipaddress.ip_address(host)
        except ValueError:
            return host.rpartition(".")[2] == "localhost"
        return number.is_loopback or number.is_unspecified

    def alone(self, scene: Scene) -> Scene:
        """A lesson's scene with its words, so that its answer stays hidden, but no other."""
        lesson = self.lesson(scene)
        question = pack(lesson.title, lesson.pages[scene.page]) if lesson else ""
        return replace(scene, lesson=lessons.SHARED if question else "", page=0, question=question)

    def link_for_others(self, scene: Scene) -> str:
        """As short as it can be, for a QR code that scans from the back row."""
        shared = replace(scene, present=False, theme="auto")
        if (page := self.page(scene)) and page.predict:
            shared = replace(shared, phase=PHASES[0], at=self.asked_step(scene))
        if scene.lesson == lessons.OWN:
            shared = self.alone(shared)
        if not shared.lesson or shared != self.as_written(shared):
            return self.address + write_link(shared)
        which = f"question={shared.question}" if shared.question else f"page={shared.page + 1}"
        language = "" if scene.lang == "auto" else f"&lang={scene.lang}"
        hidden = f"&hide={','.join(scene.hide)}" if scene.hide else ""
        return f"{self.address}?v=1&lesson={shared.lesson}&{which}{language}{hidden}"
