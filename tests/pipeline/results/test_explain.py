def test_explain_gives_the_evidence_for_a_choice(taiyaku, sample_db):
    lines = taiyaku("explain", "地震", "--url", "https://yure-map.example/", "--db", sample_db).stdout.splitlines()
    assert lines[2].endswith("earthquake (dictionary, sense 1)")
    choice = next(
        number for number, line in enumerate(lines) if line.startswith("In https://yure-map.example/: earthquake")
    )
    assert "earthquake in " in lines[choice + 1]


def test_explain_names_a_word_that_is_not_there(taiyaku, sample_db):
    failed = taiyaku("explain", "ヌポヌポ", "--db", sample_db, check=False)
    assert failed.returncode == 1
    assert "not among the collection's words" in failed.stderr
