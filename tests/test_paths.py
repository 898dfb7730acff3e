from kbcoref import paths


def test_the_environment_moves_the_folders(monkeypatch, tmp_path):
    monkeypatch.setenv(paths.DATA_VARIABLE, str(tmp_path))
    monkeypatch.setenv(paths.MODELS_VARIABLE, "")
    assert (paths.data_folder(), paths.models_folder()) == (tmp_path, tmp_path / "models")
    monkeypatch.setenv(paths.MODELS_VARIABLE, str(tmp_path / "shared"))
    assert paths.models_folder() == tmp_path / "shared"


def test_the_default_is_the_platforms_own(monkeypatch):
    monkeypatch.delenv(paths.DATA_VARIABLE)
    assert paths.data_folder().name == "kbcoref"
