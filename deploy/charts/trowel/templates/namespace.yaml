{{- if include "trowel.isOn" .Values.renderNamespace }}
apiVersion: v1
kind: Namespace
metadata:
  name: {{ quote .Release.Namespace }}
  annotations:
    helm.sh/resource-policy: keep
  {{- if not (include "trowel.isOn" .Values.gardenRbacOnly) }}
  labels:
    # Gardener then lets labelled pods reach the API servers of the garden and the shoots.
    networking.gardener.cloud/access-target-apiserver: allowed
  {{- end }}
{{- end }}
