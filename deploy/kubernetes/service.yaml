# Plain HTTP, and every request holds a token: put TLS in front of it.
apiVersion: v1
kind: Service
metadata:
  name: origin-mcp
  labels: {app.kubernetes.io/name: origin-mcp}
spec:
  selector: {app.kubernetes.io/name: origin-mcp}
  ports:
    - {name: http, port: 80, targetPort: http}
