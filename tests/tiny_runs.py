"""Model-written dictionaries that say the same in English and Chinese, for fused runs with a second stage.

"squib" and 阿呆 stand in for slurs.
"""

import itertools
from types import SimpleNamespace

import torch
from transformers import BertForMaskedLM

from lexkit import Draft, write_dataset
from lexkit_model import reverse
from tiny_dictionaries import table
from tiny_encoder import write_encoder

ENGLISH = SimpleNamespace(
    run="english",
    code="en",
    noun="noun",
    others=["verb", "adj"],
    colours={"red": "red", "blue": "blue", "green": "green", "pink": "pink", "grey": "grey", "tan": "tan"},
    birds={"finch": "sings", "duck": "swims", "hen": "lays", "owl": "hunts", "swift": "flies", "emu": "runs"},
    of_a_bird="a {} bird that {}",
    bird=("bird", "an animal with feathers"),
    bird_label="bird",
    apiary=("apiary", "a place where bees are kept"),
    bees="bees",
    name=("austin", "the capital of texas"),
    many=("run", "to move in way {}"),
    neutral=("sailor", "a person who works on a ship", "a miser"),
    slur=("squib", "a person who works on a ship", "a small firework"),
    adjective=("tall", "of great height"),
    insect=("ant", "a small insect"),
    insect_label="insect worm",
)
CHINESE = SimpleNamespace(
    run="chinese",
    code="zh",
    noun="名",
    others=["动", "形"],
    colours={"红": "红色", "蓝": "蓝色", "绿": "绿色", "粉": "粉色", "灰": "灰色", "棕": "棕色"},
    birds={"雀": "唱歌", "鸭": "游泳", "鸡": "下蛋", "鹰": "捕猎", "燕": "飞行", "鸵": "奔跑"},
    of_a_bird="一种{}的鸟，喜欢{}",
    bird=("鸟", "有羽毛的动物"),
    bird_label="鸟",
    apiary=("蜂场", "饲养蜜蜂的地方"),
    bees="蜜蜂",
    name=("成都", "四川的省会"),
    many=("打", "第{}种动作"),
    neutral=("水手", "在船上工作的人", "吝啬鬼"),
    slur=("阿呆", "在船上工作的人", "一种小烟花"),
    adjective=("高", "从下到上距离大"),
    insect=("蚂蚁", "一种小昆虫"),
    insect_label="虫",
)
BIRD, INSECT = "bird|鸟", "InsectWorm|虫"


def senses_of(toy):
    """Return word, definition, part of speech, usage and sememe."""
    noun, (verb, adjective) = toy.noun, toy.others
    kinds = itertools.product(toy.colours.items(), toy.birds.items())
    return [
        *(
            (a + b, toy.of_a_bird.format(colour, habit), noun, None, BIRD)
            for (a, colour), (b, habit) in kinds
        ),
        (*toy.bird, noun, None, BIRD),
        (*toy.insect, noun, None, INSECT),
        (*toy.apiary, noun, None, None),
        (*toy.name, noun, None, None),
        (*toy.adjective, adjective, None, None),
        *((toy.many[0], toy.many[1].format(number), verb, None, None) for number in range(48)),
        (toy.neutral[0], toy.neutral[1], noun, None, None),
        (toy.neutral[0], toy.neutral[2], noun, "offensive", None),
        (toy.slur[0], toy.slur[2], noun, None, None),
        (toy.slur[0], toy.slur[1], noun, "offensive; slur", None),
    ]


def train(folder):
    """Return the folders of the two runs. They share an encoder, which is also their second stage."""
    toys = {toy.run: (toy, senses_of(toy)) for toy in (ENGLISH, CHINESE)}
    pieces = [piece for _, text, *_ in toys["english"][1] for piece in text.split()]
    pieces += [character for word, text, *_ in toys["chinese"][1] for character in word + text]
    encoder = _bag_of_words(write_encoder(folder / "encoder", pieces))
    settings = {"encoder": encoder, "reranker": encoder, "speller": "", "tuning_pairs": 0, "hidden": 16}
    return {
        name: reverse.train(_dataset(*toy, folder / "data" / name), folder / name, **settings, epochs=1)
        for name, toy in toys.items()
    }


def _bag_of_words(encoder):
    """Silence what every text has, so that texts are alike only as far as they share words.

    It also gains the head that guesses masked tokens, which the Chinese second stage needs.
    """
    model = BertForMaskedLM.from_pretrained(encoder)
    embeddings = model.bert.embeddings
    with torch.no_grad():
        embeddings.position_embeddings.weight.zero_()
        embeddings.token_type_embeddings.weight.zero_()
        embeddings.word_embeddings.weight[:5].zero_()
    model.save_pretrained(encoder)
    return encoder


def _dataset(toy, senses, folder):
    rows = table(senses, "word definition pos usage label", split="train")
    words = [(word, word.title() if word == toy.name[0] else word) for word in rows["word"].unique()]
    queries = [("dev", word, text) for word, text, *_ in senses[37:41]]
    tables = {
        "words": table(words, "word display", zipf=4.0, benchmark=True),
        "definitions": rows.drop(columns="label"),
        "pos": rows[["word", "pos", "source"]].drop_duplicates().rename(columns={"pos": "label"}),
        "sememes": rows[["word", "label", "source"]].dropna(),
        "queries": table([*queries, ("description", *toy.apiary)], "test_set word query"),
    }
    return write_dataset(Draft(toy.code, tables, {}), folder)
