"""An upload button for large files.

ipywidgets' FileUpload sends a file as one message. Jupyter drops any message over 10 MB, and
that button then stays dead without a word.
"""

from collections.abc import Callable
from typing import Any

import anywidget
import traitlets


class Upload(anywidget.AnyWidget):
    """Calls `receive(name, contents)`; with None for the contents of a file over `most_bytes`."""

    _esm = """
    const PIECE = 4e6;
    function render({ model, el }) {
      el.innerHTML = `<label>Upload a table <input type="file"></label>`;
      const input = el.querySelector("input");
      input.onclick = () => (input.value = ""); // so that the same file, edited, counts as a change
      input.onchange = async () => {
        const [file] = input.files;
        if (!file) return;
        const refused = file.size > model.get("most_bytes");
        for (let first = 0; !refused && first < file.size; first += PIECE) {
          model.send({ first }, undefined, [await file.slice(first, first + PIECE).arrayBuffer()]);
        }
        model.send({ name: file.name, refused });
      };
    }
    export default { render };
    """
    most_bytes = traitlets.Int().tag(sync=True)

    def __init__(self, receive: Callable[[str, bytes | None], None], most_bytes: int) -> None:
        super().__init__(most_bytes=most_bytes)
        self._receive, self._contents = receive, bytearray()
        self.on_msg(self._hear)

    def _hear(self, _: Any, message: dict[str, Any], buffers: list[memoryview]) -> None:
        if "first" in message:
            self._contents[message["first"] :] = buffers[0]
        else:
            contents, self._contents = bytes(self._contents), bytearray()
            self._receive(message["name"], None if message["refused"] else contents)
