"""The inputs that the benchmarks make for themselves. They are the same on every run."""

import json
import random

WORDS = "api auth billing cache edge gateway index ledger mail orders queue search store web worker".split()

APPLICATION = """\
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {name}
  namespace: {team}
  labels:
    app.kubernetes.io/name: {name}
    app.kubernetes.io/part-of: {team}
    app.kubernetes.io/version: "{version}"
  annotations:
    checksum/config: sha256-{digest}
spec:
  replicas: {replicas}
  selector:
    matchLabels:
      app.kubernetes.io/name: {name}
  template:
    metadata:
      labels:
        app.kubernetes.io/name: {name}
    spec:
      serviceAccountName: {name}
      securityContext: {{runAsNonRoot: true, runAsUser: 65534}}
      containers:
      - name: {name}
        image: registry.example/{team}/{name}:{version}  # set by the release job
        args: ["--port={port}", "--config=/etc/{name}/config.ini"]
        env:
{env}
        ports:
        - name: http
          containerPort: {port}
          protocol: TCP
        readinessProbe:
          httpGet:
            path: /healthz
            port: http
          periodSeconds: 10
        resources:
          limits:
            cpu: 500m
            memory: {replicas}Gi
        volumeMounts:
        - name: config
          mountPath: /etc/{name}
          readOnly: true
      volumes:
      - name: config
        configMap:
          name: {name}
---
apiVersion: v1
kind: Service
metadata:
  name: {name}
  namespace: {team}
spec:
  type: ClusterIP
  ports:
    - name: http
      port: 80
      targetPort: {port}
  selector:
    app.kubernetes.io/name: {name}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {name}
  namespace: {team}
  annotations:
    description: >-
      Settings of {name}, which the {team} team owns.
      A change restarts its pods.
data:
  config.ini: |
    [server]
    listen = 0.0.0.0:{port}
    upstream = http://{team}.svc.cluster.local:80/v1
    [log]
    level = info
"""


def kubernetes_yaml(size: int) -> str:
    pick = random.Random(1)
    parts: list[str] = []
    while size > 0:
        env = (
            f"        - name: {word.upper()}_URL\n          value: 'http://{word}:{pick.randrange(9000)}'"
            for word in pick.sample(WORDS, pick.randint(1, 6))
        )
        parts.append(
            APPLICATION.format(
                name=f"{pick.choice(WORDS)}-{len(parts)}",
                team=pick.choice(WORDS),
                version=f"1.{pick.randrange(30)}.{pick.randrange(10)}",
                digest=f"{pick.getrandbits(256):064x}",
                replicas=pick.randint(1, 9),
                port=pick.randint(8000, 9999),
                env="\n".join(env),
            )
        )
        size -= len(parts[-1])
    return "".join(parts)


def job_matrix(size: int) -> str:
    pick = random.Random(2)
    jobs: list[object] = []
    while size > 0:
        word = pick.choice(WORDS)
        job = {
            "name": f'Test "{word}" ({len(jobs)})',
            "os": pick.choice(["ubuntu-24.04", "macos-15", "windows-2025"]),
            "node": pick.choice([18, 20, 22]),
            "timeout": pick.randint(10, 600) / 4,
            "experimental": pick.random() < 0.2,
            "container": None,
            "paths": [f"packages/{word}/{other}" for other in pick.sample(WORDS, 3)],
            "env": {"SHARD": str(len(jobs)), "SHA": f"{pick.getrandbits(160):040x}"},
        }
        jobs.append(job)
        size -= len(json.dumps(job, separators=(",", ":")))
    return json.dumps({"include": jobs}, separators=(",", ":"))


def prose(pick: random.Random, words: int) -> str:
    """Sentences with the odd mark that HTML or JSON must escape, and the odd letter beyond ASCII."""
    marks = ["it's", '"new"', "R&D", "café", "→"]
    vocabulary = [*WORDS, *"the of and a to in is for with that on by when after".split()] * 4 + marks
    return " ".join(pick.choices(vocabulary, k=words)).capitalize() + "."


def step_output() -> str:
    return json.dumps(
        {
            "version": "2.14.0",
            "prerelease": False,
            "changed": ["packages/api", "packages/web", "docs"],
            "image": {"name": "registry.example/store/api", "tags": ["2.14.0", "latest"], "layers": 12},
            "coverage": 87.5,
            "notes": 'Fixes the "orders" queue.\nThanks to all.',
        }
    )


def pull_requests(size: int) -> str:
    """As a web API sends them: indented, with long texts, and with members that only some records have."""
    pick = random.Random(4)

    def user() -> object:
        login = "-".join(pick.sample(WORDS, 2))
        links = {f"{name}_url": f"https://api.example/users/{login}/{name}" for name in WORDS[:12]}
        return {"login": login, "id": pick.randrange(10**8), **links, "type": "User", "site_admin": False}

    records: list[object] = []
    while size > 0:
        record = {
            "id": pick.randrange(10**10),
            "number": len(records),
            "state": pick.choice(["open", "closed"]),
            "title": prose(pick, pick.randint(3, 12)),
            "user": user(),
            "body": "\r\n\r\n".join(prose(pick, pick.randint(5, 60)) for _ in range(pick.randint(0, 6))),
            "labels": [{"name": word, "default": False} for word in pick.sample(WORDS, pick.randint(0, 4))],
            "merged_at": pick.choice([None, f"2026-{pick.randint(10, 12)}-{pick.randint(10, 28)}T09:30:00Z"]),
            **({"assignee": user()} if pick.random() < 0.4 else {}),
            "head": {"ref": "/".join(pick.sample(WORDS, 2)), "sha": f"{pick.getrandbits(160):040x}"},
            "durations": [round(pick.uniform(0, 900), 3) for _ in range(pick.randint(0, 8))],
        }
        records.append(record)
        size -= len(json.dumps([record], indent=2))
    return json.dumps(records, indent=2, ensure_ascii=False)


SETTINGS = """\
# Services for local development
name: store
services:
  api:
    image: registry.example/store/api:2.14.0
    ports: ["8080:8080", "9090:9090"]
    restart: unless-stopped
    environment:
      LOG_LEVEL: debug
      WORKERS: 4
    depends_on:
      - queue
  queue:
    image: registry.example/queue:7
    read_only: true
    command: >
      serve --durable
      --port 5672
"""


def api_description(size: int) -> str:
    """One large document: wide mappings, deep nesting, long texts, and flow collections."""
    pick = random.Random(5)
    parts = ["openapi: 3.1.0\npaths:\n"]
    while size > 0:
        first, second = pick.sample(WORDS, 2)
        lines = "".join(f"        {prose(pick, 12)}\n" for _ in range(pick.randint(1, 5)))
        fields = "".join(
            f"                  {word}_id:\n"
            f"                    type: {pick.choice(['string', 'integer', 'number'])}\n"
            f"                    description: The {prose(pick, pick.randint(4, 16))}\n"
            f"                    examples: [{pick.randrange(1000)}, {pick.randrange(400) / 4}, {word}]\n"
            for word in pick.sample(WORDS, pick.randint(2, 9))
        )
        parts.append(
            f"  /{first}/{{id}}/{second}/{len(parts)}:\n    get:\n"
            f"      summary: {json.dumps(prose(pick, 6), ensure_ascii=False)}\n"
            f"      description: |\n{lines}      tags: [{first}, {second}]\n"
            "      parameters:\n        - {name: id, in: path, required: true, schema: {type: string}}\n"
            "      responses:\n        '200':\n          content:\n            application/json:\n"
            f"              schema:\n                properties:\n{fields}"
        )
        size -= len(parts[-1])
    return "".join(parts)


def table_data(rows: int) -> str:
    pick = random.Random(3)

    def row(number: int) -> object:
        first, second, third = pick.sample(WORDS, 3)
        return {
            "id": number,
            "name": f"{first.title()} O'{second.title()}",
            "email": f"{first}.{second}@example.com",
            "note": f'Moved <b>{third}</b> to "{first}" & restarted {second}',
            "count": pick.randrange(100000),
            "active": pick.random() < 0.5,
        }

    return json.dumps({"title": "Owners & services", "rows": [row(number) for number in range(rows)]})


def letter_data() -> str:
    return json.dumps(
        {
            "customer": {"name": "Smith & Sons", "email": "orders@example.com"},
            "order": 48213,
            "shipped": True,
            "date": "3 March",
            "lines": [{"quantity": 2, "item": 'Shelf, 24"'}, {"quantity": 12, "item": "Bracket"}],
        }
    )


def catalog_data(sections: int) -> str:
    pick = random.Random(6)

    def product() -> object:
        return {
            "id": pick.randrange(10**6),
            "name": prose(pick, 3),
            "maker": {"name": pick.choice(WORDS).title(), "email": "sales@example.com"},
            "description": prose(pick, pick.randint(10, 80)),
            "price": (pick.randrange(500) * 100 + pick.randint(1, 99)) / 100,
            "stock": pick.randrange(30),
            "tags": pick.sample(WORDS, pick.randint(0, 4)),
        }

    def section(number: int) -> object:
        products = [product() for _ in range(pick.randint(10, 90))]
        return {"slug": f"{pick.choice(WORDS)}-{number}", "title": prose(pick, 2), "products": products}

    return json.dumps({"currency": "€", "sections": [section(number) for number in range(sections)]})
