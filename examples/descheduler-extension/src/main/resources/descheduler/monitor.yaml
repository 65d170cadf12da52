# Deployed where the seed has this kind. The extension fills in the Secret of the CA bundle.
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: shoot-descheduler
  labels: {prometheus: shoot}
spec:
  selector:
    matchLabels: {app: descheduler}
  endpoints:
    - port: metrics
      scheme: https
      tlsConfig:
        serverName: descheduler
        ca:
          secret: {name: unset, key: bundle.crt}
      metricRelabelings:
        - {action: keep, sourceLabels: [__name__], regex: descheduler_.*}
