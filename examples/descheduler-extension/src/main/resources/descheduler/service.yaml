apiVersion: v1
kind: Service
metadata:
  name: descheduler
  labels: {app: descheduler}
  annotations:
    # Gardener makes of this the network policy that lets the shoot's Prometheus in.
    networking.resources.gardener.cloud/from-all-scrape-targets-allowed-ports: '[{"port":10258,"protocol":"TCP"}]'
spec:
  selector: {app: descheduler}
  ports:
    - {name: metrics, port: 10258, targetPort: 10258, protocol: TCP}
