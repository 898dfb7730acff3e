import pytest

from kbcoref.drafts import drafted


def test_a_failure_leaves_the_old_file_and_nothing_else(tmp_path):
    (target := tmp_path / "a").write_text("old")
    with pytest.raises(KeyboardInterrupt), drafted(target) as draft:
        draft.write_text("half")
        raise KeyboardInterrupt
    assert list(tmp_path.iterdir()) == [target] and target.read_text() == "old"


def test_a_link_and_the_permissions_are_kept(tmp_path):
    (real := tmp_path / "real").write_text("old")
    real.chmod(0o640)
    (link := tmp_path / "link").symlink_to(real)
    with drafted(link) as draft:
        draft.write_text("new")
        assert real.read_text() == "old"
    assert link.is_symlink() and real.read_text() == "new" and real.stat().st_mode & 0o777 == 0o640
