"""A visitor without a browser: the same cookie, socket and requests, for a fraction of the CPU."""

import http.client
import json
import re
import time
import uuid

from streamlit.proto.BackMsg_pb2 import BackMsg
from websockets.sync.client import connect


class Visitor:
    def __init__(self, server, link=None):
        """`link` is an invitation's token, or empty to enter a classroom."""
        self.server, self.cookie = server, ""
        if link is not None:
            self.cookie = self.request("POST", "/join", link).getheader("set-cookie").split(";")[0]

    def request(self, method, path, body=None, **headers):
        connection = http.client.HTTPConnection("127.0.0.1", self.server.port, timeout=300)
        connection.request(method, path, body, {"Cookie": self.cookie} | headers)
        reply = connection.getresponse()
        reply.body = reply.read()
        connection.close()
        return reply

    def socket(self, **options):
        address = f"ws://127.0.0.1:{self.server.port}/_stcore/stream"
        headers = {"Cookie": self.cookie}
        return connect(address, additional_headers=headers, max_size=None, proxy=None, **options)

    def sit_down(self, query=""):
        """Open the Label page, and learn where its tab answers."""
        self.open_socket, rerun = self.socket(ping_interval=None).__enter__(), BackMsg()
        rerun.rerun_script.query_string = query
        self.open_socket.send(rerun.SerializeToString())
        pattern = rb"/internal-\w+/[\w%-]+/tabs/[\w-]+/"
        while not (found := re.search(pattern, self.open_socket.recv(300))):
            pass
        self.tab, self.sender, self.sequence = found[0].decode(), uuid.uuid4().hex, 0
        self.scene, self.questions = {}, []
        return self.exchange()

    def exchange(self, *events):
        showing = None if events or not self.questions else self.questions[0]["row"]
        message = {"events": events, "has": self.scene.get("versions", {}), "showing": showing}
        body = self.request("POST", self.tab, json.dumps(message)).body
        self.scene = json.loads(body[4 : 4 + int.from_bytes(body[:4])])["values"]
        self.questions = self.scene.get("questions.all", self.questions)
        return self.scene

    def send(self, **event):
        self.sequence += 1
        about = {name: self.scene[name] for name in ("project", "points", "who")}
        origin = {"sender": self.sender, "sequence": self.sequence, "seen": self.scene["position"]}
        return self.exchange(about | origin | event)

    def answer(self, question, name):
        """It returns once there is another question, as a key does."""
        self.send(type="label", row=question["row"], why=question["why"], name=name)
        while not (waiting := self.waiting(question)):
            time.sleep(0.05)
            self.exchange()
        return waiting[0]

    def waiting(self, answered):
        done = {answered["row"], *self.scene["answered"]}
        return [each for each in self.questions if each["row"] not in done]
