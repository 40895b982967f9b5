"""The controls of an uploaded data set."""

from dataclasses import dataclass, replace

from descent_lab.errors import InputError
from descent_lab.language import _
from descent_lab.scene import Scene, edit
from descent_lab.scene.data import Pair, Upload, data_words
from descent_lab.scene.fields import first_choice, with_data
from descent_lab.scene.reading import whole
from descent_lab.visit.files import Files


@dataclass(frozen=True)
class DataCard:
    """The latest upload, whether or not the scene is fitting it."""

    upload: Upload
    pair: Pair
    in_use: bool
    words: list[str]


def data_card(scene: Scene, files: Files) -> DataCard | None:
    if not (files.data and scene.data):
        return None
    if not _is_fitting(scene, files.data):
        pair = first_choice(replace(scene, upload=files.data))
        words = [_("Your file is open, but not in use.")]
        try:
            fitting(scene, files)
        except InputError as obstacle:
            words.append(str(obstacle).removeprefix("data: "))
        return DataCard(files.data, pair, False, words)
    pair = scene.columns[0], scene.columns[1]
    return DataCard(files.data, pair, True, data_words(files.data, scene.data, pair))


def follow_history(scene: Scene, files: Files) -> None:
    """Back may lead to a scene on the earlier file, which then counts as the latest again."""
    if scene.columns:
        files.uploads.sort(key=lambda upload: upload is scene.upload)


def _is_fitting(scene: Scene, upload: Upload) -> bool:
    return bool(scene.columns) and scene.upload is upload


def opened(scene: Scene, files: Files) -> Scene:
    """Once a file has been read: the scene that was waiting for it, or else a new one."""
    assert files.data
    if scene.awaited_data.startswith(files.data.digest):
        fitted = edit(replace(scene, upload=files.data), "data", scene.awaited_data)
        return replace(scene, landscape=fitted.landscape, upload=files.data, awaited_data="")
    files.last_columns.clear()
    return fitting(replace(scene, decimal="auto", dates="auto"), files)


def fitting(scene: Scene, files: Files, pair: Pair | None = None) -> Scene:
    """The scene on the latest upload, which is standardised when it first comes into use."""
    if not files.data:
        raise InputError(_("Open a data file first."))
    if _is_fitting(scene, files.data):
        pair = pair or (scene.columns[0], scene.columns[1])
    elif scene.landscape.fit:
        scene = scene.on(scene.landscape.standardised())
    return with_data(replace(scene, upload=files.data), pair)


def with_column(scene: Scene, files: Files, axis: str, text: str) -> Scene:
    card = data_card(scene, files)
    if not card:
        raise InputError(_("Open a data file first."))
    x, y = card.pair
    place = whole(text, "columns", (0, len(card.upload.columns) - 1))
    # Picking the other axis's column swaps the two.
    if whole(axis, "columns", (0, 1)) == 0:
        return fitting(scene, files, (place, x if place == y else y))
    return fitting(scene, files, (y if place == x else x, place))


def following(before: Scene, after: Scene, files: Files) -> Scene:
    """After a change of surface: the upload comes along to any problem that can fit it."""
    if files.data and _is_fitting(before, files.data):
        files.last_columns[before.landscape.key] = before.columns[0], before.columns[1]
    if not (after.data and files.data):
        return after
    try:
        return fitting(after, files, files.last_columns.get(after.landscape.key))
    except InputError:
        return after  # with its built-in data; the card says why
