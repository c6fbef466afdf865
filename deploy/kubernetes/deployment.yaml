apiVersion: apps/v1
kind: Deployment
metadata:
  name: origin-mcp
  labels: {app.kubernetes.io/name: origin-mcp}
spec:
  # No replicas: the autoscaler owns that number.
  selector:
    matchLabels: {app.kubernetes.io/name: origin-mcp}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  template:
    metadata:
      labels: {app.kubernetes.io/name: origin-mcp}
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "9090"
    spec:
      automountServiceAccountToken: false
      # The Service would otherwise add ORIGIN_MCP_* variables, the prefix of the flags.
      enableServiceLinks: false
      # More than the longest drain: --drain-delay, a second, and a request's two minutes.
      terminationGracePeriodSeconds: 130
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: origin-mcp}
      containers:
        - name: origin-mcp
          image: registry.example.com/origin-mcp:v1.0.0 # Yours, built from deploy/Dockerfile.
          args:
            - serve
            - --listen=:8080
            - --metrics-listen=:9090
            # Traffic still arrives while the pod's removal reaches every node.
            - --drain-delay=5s
          env:
            - {name: GOMEMLIMIT, value: 900MiB}
          ports:
            - {name: http, containerPort: 8080}
            - {name: metrics, containerPort: 9090}
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
            timeoutSeconds: 3
          resources:
            requests: {cpu: 250m, memory: 128Mi}
            limits: {memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - {name: scratch, mountPath: /tmp}
      volumes:
        # For git: up to 8 scratch repositories, of 512 MiB each.
        - name: scratch
          emptyDir: {sizeLimit: 5Gi}
