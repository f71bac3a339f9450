import marshal
import os
import subprocess
import sys


def test_another_programs_jieba_cache_does_not_change_the_tokens(tmp_path):
    (tmp_path / "jieba.cache").write_bytes(marshal.dumps(({"我": 0, "我们": 0, "我们喜": 9}, 9)))
    code = "from lexkit import Language; print(*Language.of('zh').tokenize('我们喜欢雨伞'))"
    environment = os.environ | {"TMPDIR": str(tmp_path), "PYTHONUTF8": "1"}
    printed = subprocess.check_output([sys.executable, "-c", code], env=environment, encoding="utf-8")
    assert printed.split() == ["我们", "喜欢", "雨伞"]
