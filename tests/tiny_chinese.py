"""Small model-written stand-ins for the Chinese sources, in the real formats."""

import gzip
import json
from contextlib import nullcontext

import pandas as pd

import tiny_english
import tiny_treebanks

# headword: senses, each a text or (text, type)
REVISED = {
    "發": [("`送出~。", "`動~")],
    "髮": [("`頭~上的毛。", "`名~")],
    "睡著": ["閉著眼入眠。"],
    "土著": ["世代住在當地的人。"],
    "炳著": ["明白顯眼。"],
    "道路": ["供人通行的地方。如：「這條道路很寬。」也作「路途」。"],
    "路途": ["參見「道路」條。"],
    "衜": ["「道路」的異體字。"],
    "路": ["行走的途徑。", "參見「道路」條。"],
    "迷途": ["參見「查無此詞」條。"],
    "{[8e40]}": ["一種草。"],
    "\U000f59dd": ["一種蟲。"],
    "畫蛇添足": ["有人比賽畫蛇，多畫了腳。典出《某書．卷一》。後比喻多此一舉。"],
    "研究": ["深入探求。"],
    "狗": ["會吠的家畜。"],
    "銀河": ["夜空裡的亮帶。"],
    "人士": ["有名望的人。"],
    "美麗": ["好看。"],
}
PINYIN = {"睡著": "shuì zháo", "炳著": "bǐng zhù"}
CSLD = {
    "道路": ["供人通行的地方。", "〈書〉比喻門徑。"],
    "把": ["介詞：", "(1)引出受動的對象。", "量詞。計算有柄的東西。", "握住。"],
    "逗號": ["用來隔開句子裡各部分的符號。例如：", "(1)天黑了，回家吧。"],
}
CILIN = [
    "Aa01A01= 人士\u3000人物",
    "Bn11A01= 道路 路 路途",
    "Bn11A01= 衜",
    "Db09B02# 道路",
    "Cb23A01@ 银河",
]
CEDICT = """# CC-CEDICT
北京 北京 [Bei3 jing1] /Beijing/
行 行 [hang2] /row/trade/firm/
行 行 [xing2] /to walk/
銀行 银行 [yin2 hang2] /bank/CL:家[jia1],個|个[ge4]/
髮 发 [fa4] /hair/Taiwan pr. [fa3]/
發 发 [fa1] /to send out/
綠 绿 [lu:4] /green/
菉 绿 [lu:4] /variant of 綠|绿[lu:4]/
"""
HOWNET = "\n功能词 \n道路\n道路 \n人士\n人 \n研究\n学 无名 \n"
HOWNET += "發\n文字 中国 \n发\n学 \n丂\n文字 中国 \n大银行\n道路 \n"
CATEGORY_NAMES = "A 人\r\nAa  泛称\r\nAa01 人 人民\r\nAa01A 人士 人物 大家 众人\r\nB 物\r\nAa01A01= 人士\r\n"
TAXONOMY = """route|道路 hypernym facilities|设施
facilities|设施 hyponym route|道路
facilities|设施 hypernym thing|万物
human|人 hypernym thing|万物
Nameless|无名 hypernym thing|万物
bird|禽 hypernym thing|万物
"""


def dictionary(entries):
    def sense(text):
        return {"f": text} if isinstance(text, str) else {"f": text[0], "type": text[1]}

    rows = {
        word: {"t": f"`{word}~", "h": [{"p": PINYIN.get(word, ""), "d": list(map(sense, texts))}]}
        for word, texts in entries.items()
    }
    return json.dumps(rows, ensure_ascii=False)


def no_frequencies(words, language):
    return pd.DataFrame({"word": sorted(words - {""}), "zipf": 0.0})


def few_jieba_words():
    rows = [("狗", "n"), ("人物", "n"), ("画蛇添足", "i"), ("这个", "r"), ("這個", "r"), ("狗发", "n")]
    return pd.DataFrame(rows, columns=["word", "tag"])


def in_this_process(function, *args):
    return nullcontext(lambda: function(*args))


def use_mirror(folder, monkeypatch):
    synsets = ["{route|道路}", "{human|人}", "{human|人}"]
    glossary = ["研究 /V/study|学", "研究/N/affairs|事务", "发/N/hair|毛", "道路/N/way|道路", "狗/EXPR /x|话"]
    contents = {
        "moedict-revised": {"0.txt": dictionary(REVISED), "1.txt": dictionary({"貓": ["捕鼠的家畜。"]})},
        "moedict-csld": {"0.txt": dictionary(CSLD)},
        "cilin": {"cilin.txt": "\r\n".join(CILIN).encode("gbk")},
        "hownet-zh": {"hownet.txt": HOWNET},
        "cc-cedict": {"cedict_1_0_ts_utf-8_mdbg.txt.gz": gzip.compress(CEDICT.encode(), mtime=0)},
        "cilin-names": {"new_cilin.txt": CATEGORY_NAMES.encode("gb18030")},
        "sememe-taxonomy": {"sememe_triples_taxonomy.txt": TAXONOMY},
        "hownet-synsets": {"synsetStructed.txt": "".join(f"wn:1n\tbn:0\t={text}\r\n" for text in synsets)},
        "hownet-glossary": {"glossary.txt": "\ufeff" + "\n".join(glossary)},
        "ud-zh": tiny_treebanks.source("zh"),
    }
    tiny_english.use_mirror(folder, monkeypatch, contents)
