apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: origin-mcp
  labels: {app.kubernetes.io/name: origin-mcp}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: origin-mcp}
  minReplicas: 2
  maxReplicas: 10
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 70}
