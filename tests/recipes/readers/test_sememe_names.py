import pandas as pd

from lexkit import Language
from lexkit_recipes.pipeline._label_names import NameSources, label_names
from lexkit_recipes.readers._hownet import read_taxonomy, read_word_sememes


def test_a_name_that_several_sememes_share_gets_no_english_half(tmp_path):
    (tmp_path / "hownet.txt").write_text("词\n道路 扇 光 山\n", encoding="utf-8")
    newer, older = (
        ["route|道路", "fan|扇", "fan|扇", "flap|扇", "lights|光"],
        ["way|道路", "fan|扇", "hill|山"],
    )
    assert read_word_sememes(tmp_path, newer, older)["label"].tolist() == [
        "route|道路",
        "?|扇",
        "?|光",
        "hill|山",
    ]


def test_such_a_sememe_gets_no_parent():
    lines = [f"{label} hypernym thing|万物" for label in ("fan|扇", "flap|扇", "lights|光", "hill|山")]
    names = NameSources(taxonomy=read_taxonomy("\n".join(lines)).assign(source="toy"))
    sememes = pd.DataFrame({"word": "词", "label": ["?|扇", "?|光", "?|山"], "source": "toy"})
    rows = label_names({"words": sememes[["word"]], "sememes": sememes}, names, Language.of("zh"))
    assert rows.set_index("label")["parent"].dropna().to_dict() == {"?|山": "thing|万物"}
