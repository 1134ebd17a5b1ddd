# A service with a migration, an application and a proxy: about 7 KB as a review.
initContainers:
  - name: schema
    image: example/schema:2.3.1
    args: [apply, --retries=5]
    resources:
      requests: {cpu: 50m, memory: 96Mi}
      limits: {cpu: 250m, memory: 192Mi}
containers:
  - name: search
    image: example/search:2.3.1
    ports:
      - {name: grpc, containerPort: 7000}
      - {name: admin, containerPort: 7001}
    env:
      - {name: INDEX_URL, value: "http://index.search.svc:9200"}
      - {name: CACHE_ENTRIES, value: "20000"}
      - {name: REGION, value: north}
      - name: INDEX_TOKEN
        valueFrom: {secretKeyRef: {name: index, key: token}}
      - name: NODE
        valueFrom: {fieldRef: {fieldPath: spec.nodeName}}
      - name: GOMAXPROCS
        valueFrom: {resourceFieldRef: {resource: limits.cpu, divisor: "1"}}
    resources:
      requests: {cpu: 750m, memory: 1536Mi, ephemeral-storage: 1Gi}
      limits: {cpu: "3", memory: 3Gi, ephemeral-storage: 4Gi}
    readinessProbe:
      httpGet: {path: /ready, port: admin}
    livenessProbe:
      httpGet: {path: /alive, port: admin}
      initialDelaySeconds: 15
    securityContext:
      allowPrivilegeEscalation: false
      capabilities: {drop: [ALL]}
    volumeMounts:
      - {name: settings, mountPath: /etc/search}
      - {name: cache, mountPath: /var/cache/search}
  - name: gateway
    image: example/gateway:8.0
    args: [--upstream=127.0.0.1:7000]
    resources:
      requests: {cpu: 100m, memory: 64Mi}
      limits: {cpu: 500m, memory: 128Mi}
    volumeMounts:
      - {name: settings, mountPath: /etc/gateway}
securityContext: {runAsNonRoot: true, runAsUser: 1000}
volumes:
  - name: settings
    configMap: {name: search}
  - name: cache
    emptyDir: {sizeLimit: 2Gi}
