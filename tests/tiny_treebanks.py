"""Model-written treebanks. A word is written form/TAG, or form/TAG/lemma."""

SENTENCES = {
    "fr": ["Le/DET chien/NOUN dort/VERB/dormir ./PUNCT"],
    "es": ["El/DET perro/NOUN duerme/VERB/dormir ./PUNCT"],
    "de": ["Der/DET Hund/NOUN schläft/VERB/schlafen ./PUNCT"],
    "zh": ["我们/PRON 研究/VERB 道路/NOUN 。/PUNCT"],
}


def conllu(sentences):
    lines = []
    for sentence in sentences:
        for number, word in enumerate(sentence.split(), 1):
            form, tag, *lemma = word.split("/")
            lines.append("\t".join([str(number), form, *(lemma or [form]), tag, *"______"]))
        lines.append("")
    return "\n".join(lines) + "\n"


def source(code):
    return {f"{code}_{'gsdsimp' if code == 'zh' else 'gsd'}-ud-dev.conllu": conllu(SENTENCES[code])}
