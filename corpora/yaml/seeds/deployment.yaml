apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  labels: {app: web, tier: "1"}
spec:
  replicas: 3
  template:
    spec:
      containers:
      - name: web
        image: registry.example/web:1.4.2  # pinned
        args: [--port=8080, -v]
        ports:
          - containerPort: 8080
