from importlib.util import find_spec

import kbcoref
from tests.support import require

TEXT = "Ann Lee moved to France.\n\nShe teaches there."


def test_langchain():
    require(find_spec("langchain_core"), "needs the extra langchain")
    from langchain_core.documents import Document

    from kbcoref.integrations.langchain import CoreferenceTransformer

    given = [Document(TEXT, metadata={"source": "a"}, id="a"), Document("")]
    whole, empty = CoreferenceTransformer().transform_documents(given)
    assert (whole.id, whole.page_content, empty.page_content) == ("a", TEXT.replace("She", "Ann Lee"), "")
    _, second = CoreferenceTransformer(chunk_words=5).transform_documents(given)
    assert (second.id, second.page_content) == ("a#2", "Ann Lee teaches there.")
    assert {"source": "a", "entities": "Ann Lee", "start_index": 26}.items() <= second.metadata.items()
    assert given[0].page_content == TEXT


def test_llama_index():
    require(find_spec("llama_index"), "needs the extra llama-index")
    from llama_index.core import Document
    from llama_index.core.ingestion import IngestionPipeline

    from kbcoref.integrations.llama_index import CoreferenceTransform

    given = [Document(text=TEXT, id_="a", metadata={"source": "a"})]
    [whole] = IngestionPipeline(transformations=[CoreferenceTransform()]).run(documents=given)
    assert (whole.text, given[0].text) == (TEXT.replace("She", "Ann Lee"), TEXT)
    _, second = IngestionPipeline(transformations=[CoreferenceTransform(chunk_words=5)]).run(documents=given)
    assert (second.text, second.ref_doc_id, second.metadata["source"]) == ("Ann Lee teaches there.", "a", "a")
    assert "She teaches" not in second.get_content("embed")


def test_pandas():
    require(find_spec("pandas"), "needs pandas")
    frame = kbcoref.resolve(TEXT).to_pandas()
    assert frame[["name", "text", "start"]].to_numpy().tolist() == [
        ["Ann Lee", "Ann Lee", 0],
        ["Ann Lee", "She", 26],
    ]
    assert kbcoref.resolve("").to_pandas().columns.tolist() == frame.columns.tolist()
