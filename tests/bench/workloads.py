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


TABLE_TEMPLATE = (
    '<h1>{= title}</h1>\n<table>{@ row = rows}<tr class="{? row.active}on{:}off{/}"><td>{= row.id}</td>'
    "<td>{= row.name}</td><td>{= row.email}</td><td>{= row.note}</td><td>{= row.count}</td></tr>{/}</table>\n"
)
TABLE_GO_TEMPLATE = (
    '<h1>{{.Title}}</h1>\n<table>{{range .Rows}}<tr class="{{if .Active}}on{{else}}off{{end}}">'
    "<td>{{.ID}}</td><td>{{.Name}}</td><td>{{.Email}}</td><td>{{.Note}}</td><td>{{.Count}}</td></tr>"
    "{{end}}</table>\n"
)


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
