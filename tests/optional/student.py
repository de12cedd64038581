"""A student on a JupyterHub, making the requests that their browser would."""

import json
import time
from contextlib import closing
from urllib.parse import parse_qs, urlsplit

import nbformat
import requests
import websocket
from jupyter_client.session import Session

PATIENCE = 600  # seconds: the whole class shares this one machine


def wait_for(answer, what):
    deadline = time.monotonic() + PATIENCE
    while not (result := answer()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}"
        time.sleep(2)
    return result


class Student:
    def __init__(self, hub, name, password, link):
        self.hub, self.name, self.password, self.link = hub, name, password, link
        self.server = f"{hub}/user/{name}"
        self.query = parse_qs(urlsplit(link).query)
        self.lesson = self.query["urlpath"][0].removeprefix("lab/tree/")
        self.browser = requests.Session()
        self.browser.trust_env = False

    def request(self, method, url, scope=None, **options):
        token = self.browser.cookies.get("_xsrf", "", path=scope or f"/user/{self.name}/")
        headers = {"X-XSRFToken": token}
        reply = self.browser.request(method, url, headers=headers, timeout=PATIENCE, **options)
        reply.raise_for_status()
        return reply

    def log_in(self):
        self.request("GET", f"{self.hub}/hub/login")
        form = {"username": self.name, "password": self.password}
        self.request("POST", f"{self.hub}/hub/login", "/hub/", data=form, allow_redirects=False)

    def follow_link(self):
        page = self.request("GET", self.link).url

        def arrived():
            return self.request("GET", page).url.startswith(f"{self.server}/git-pull")

        wait_for(arrived, f"{self.name}'s server")
        query = {"repo": self.query["repo"], "targetpath": self.query["targetPath"]}
        events = self.request("GET", f"{self.server}/git-pull/api", params=query).text
        assert events.rstrip().endswith('{"phase": "finished"}'), events
        self.request("GET", f"{self.server}/lab/tree/{self.lesson}")

    def read(self):
        model = self.request("GET", f"{self.server}/api/contents/{self.lesson}").json()
        notebook = nbformat.from_dict(model["content"])
        nbformat.validate(notebook)
        return notebook

    def save(self, notebook):
        model = {"type": "notebook", "content": notebook}
        self.request("PUT", f"{self.server}/api/contents/{self.lesson}", json=model)

    def run_all(self, notebook):
        """Fill in the notebook's outputs. The kernel stays up, as it would in class."""
        model = {"path": self.lesson, "type": "notebook", "kernel": {"name": "python3"}}
        started = self.request("POST", f"{self.server}/api/sessions", json=model)
        url = f"ws{self.server[4:]}/api/kernels/{started.json()['kernel']['id']}/channels"
        cookie = started.request.headers["Cookie"]
        with closing(websocket.create_connection(url, PATIENCE, cookie=cookie)) as socket:
            for cell in notebook.cells:
                if cell.cell_type == "code":
                    cell.outputs = list(outputs(socket, cell.source))


def outputs(socket, code):
    request = Session().msg("execute_request", {"code": code, "silent": False})
    socket.send(json.dumps(request | {"channel": "shell"}, default=str))
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        frame = socket.recv()
        if isinstance(frame, bytes):  # a figure's numbers, for the player
            continue
        message = json.loads(frame)
        if message["parent_header"].get("msg_id") != request["msg_id"]:
            continue
        assert message["msg_type"] != "error", message["content"]
        if message["msg_type"] in ("stream", "display_data", "execute_result"):
            yield nbformat.v4.output_from_msg(message)
        if message["content"].get("execution_state") == "idle":
            return
    raise TimeoutError(code)
