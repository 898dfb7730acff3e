import asyncio
import json
import threading
from importlib.util import find_spec

import pytest

import kbcoref
from kbcoref.integrations.passages import chunk_id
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
    assert (second.id, second.page_content) == (chunk_id("a", 2), "Ann Lee teaches there.")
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


def test_a_lazy_loaders_chunks_reach_qdrant_once_however_often_they_are_added():
    require(find_spec("langchain_qdrant"), "needs langchain-qdrant")
    from langchain_core.documents import Document
    from langchain_core.embeddings import DeterministicFakeEmbedding
    from langchain_qdrant import QdrantVectorStore

    from kbcoref.integrations.langchain import CoreferenceTransformer

    def loaded():
        yield from (Document(TEXT.replace("Ann", name), id=name) for name in ("Ann", "Mary"))

    transformer = CoreferenceTransformer(chunk_words=5)
    chunks = transformer.transform_documents(loaded())
    store = QdrantVectorStore.from_documents(chunks, DeterministicFakeEmbedding(size=8), location=":memory:")
    store.add_documents(asyncio.run(transformer.atransform_documents(loaded())))
    assert store.client.count(store.collection_name).count == 4
    [found] = store.similarity_search("Mary Lee teaches there.", k=1)
    assert (found.metadata["entities"], found.metadata["original_text"]) == ("Mary Lee", "She teaches there.")


@pytest.mark.parametrize("chunk_words", [None, 100])
def test_llama_indexs_nodes_reach_qdrant_and_are_light(chunk_words):
    require(find_spec("llama_index") and find_spec("qdrant_client"), "needs LlamaIndex's store for Qdrant")
    from llama_index.core import Document, MockEmbedding
    from llama_index.core.ingestion import IngestionPipeline
    from llama_index.core.node_parser import TokenTextSplitter
    from llama_index.vector_stores.qdrant import QdrantVectorStore
    from qdrant_client import QdrantClient

    from kbcoref.integrations.llama_index import CoreferenceTransform

    steps = [CoreferenceTransform(chunk_words, engine="sieves"), MockEmbedding(embed_dim=4)]
    steps[1:1] = [] if chunk_words else [TokenTextSplitter(chunk_size=200, tokenizer=str.split)]
    store = QdrantVectorStore("chunks", client=QdrantClient(":memory:"))
    nodes = IngestionPipeline(transformations=steps, vector_store=store).run(
        documents=[Document(text="\n\n".join([TEXT] * 150), id_="a")]
    )
    points, _ = store.client.scroll("chunks", limit=100)
    assert len(points) == len(nodes) > 5 and max(len(json.dumps(one.payload)) for one in points) < 5000


def test_llama_indexs_cache_notices_an_edited_lexicon(tmp_path):
    require(find_spec("llama_index"), "needs the extra llama-index")
    from llama_index.core import Document
    from llama_index.core.ingestion import IngestionCache, IngestionPipeline

    from kbcoref.integrations.llama_index import CoreferenceTransform

    cache, found, documents = IngestionCache(), [], [Document(text=TEXT)]
    for known in ("hr:1", "hr:2"):
        (tmp_path / "names.csv").write_text(f"name,id\nAnn Lee,{known}\n")
        transform = CoreferenceTransform(5, lexicon=tmp_path / "names.csv", engine="sieves")
        nodes = IngestionPipeline(transformations=[transform], cache=cache).run(documents=documents)
        found.append(nodes[1].metadata["entity_ids"])
    assert found == ["hr:1", "hr:2"]
    assert CoreferenceTransform.from_json(transform.to_json()).to_dict() == transform.to_dict()


def test_llama_indexs_asynchronous_call_leaves_the_loop_free():
    require(find_spec("llama_index"), "needs the extra llama-index")
    from llama_index.core import Document

    from kbcoref.integrations.llama_index import CoreferenceTransform

    threads = []

    def nodes():
        threads.append(threading.current_thread())
        yield Document(text=TEXT)

    [node] = asyncio.run(CoreferenceTransform().acall(nodes()))
    assert "Ann Lee teaches" in node.text and threads != [threading.current_thread()]


def test_pandas():
    require(find_spec("pandas"), "needs pandas")
    frame = kbcoref.resolve(TEXT).to_pandas()
    assert frame[["name", "text", "start"]].to_numpy().tolist() == [
        ["Ann Lee", "Ann Lee", 0],
        ["Ann Lee", "She", 26],
    ]
    assert kbcoref.resolve("").to_pandas().columns.tolist() == frame.columns.tolist()


def test_both_frameworks_give_a_stores_ids(tmp_path):
    require(find_spec("langchain_core") and find_spec("llama_index"), "needs both frameworks")
    from langchain_core.documents import Document
    from llama_index.core import Document as Node
    from llama_index.core.ingestion import IngestionPipeline

    from kbcoref.integrations.langchain import CoreferenceTransformer
    from kbcoref.integrations.llama_index import CoreferenceTransform

    how = {"chunk_words": 5, "engine": "sieves", "store": tmp_path / "graph.db"}
    first = CoreferenceTransform(**how)
    _, node = IngestionPipeline(transformations=[first]).run(documents=[Node(text=TEXT, id_="a")])
    _, chunk = CoreferenceTransformer(**how).transform_documents([Document(TEXT)])
    assert node.metadata["entity_ids"] == chunk.metadata["entity_ids"] == "local:ann-lee"
    with kbcoref.EntityStore(how["store"]) as store:
        assert store.documents() == ["a"]
        store.decide([{"drop": "local:ann-lee"}])
    assert CoreferenceTransform(**how).fingerprint != first.fingerprint
