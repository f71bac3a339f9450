from hypothesis import given
from hypothesis import strategies as st

from lexkit import Language
from lexkit_recipes.readers._hownet import read_records


@given(
    st.permutations(["W_C=道路", "G_C=noun", "W_E=Road", "DEF={route|道路:belong={New Zealand|新西兰}}"]),
    st.sampled_from(["\n", "\r\n", "\n\n"]),
)
def test_hownet_records_in_any_order(fields, newline):
    text = newline.join(["NO.=007", *fields, "NO.=8", "W_C=人", "W_E=", "DEF=human|人,#occupation|职位"])
    assert read_records(text, "file", Language.of("en")).to_numpy().tolist() == [
        ["road", "007", "New_Zealand|新西兰"],
        ["road", "007", "route|道路"],
    ]
    assert read_records(text, "file", Language.of("zh"))["label"].tolist()[2:] == [
        "human|人",
        "occupation|职位",
    ]
