"""A data file that is named beside a link's fields, as on the command line."""

from descent_lab.scene.data import Upload
from descent_lab.scene.link import Pairs, read_fields


def with_upload(
    pairs: Pairs, upload: Upload, *, columns: str = "", standardise: bool = True
) -> Pairs:
    tag = f"{upload.digest}:{columns}"
    pairs = [(name, tag if name == "data" else text) for name, text in pairs]
    problem = read_fields(pair for pair in pairs if pair[0].lower() == "surface").landscape
    if not (standardise and problem.fit):
        return pairs
    switches = (f"{p.name}=1" for p in problem.parameters if p.scale == "switch")
    return [("param", ",".join(switches)), *pairs]  # first, so that the user's own values win
