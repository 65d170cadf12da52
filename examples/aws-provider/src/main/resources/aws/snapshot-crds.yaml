# The API of the CSI snapshot controller v8. The version v1beta1 is not served; it is listed because the API server
# refuses to drop a version in which a shoot has once stored objects.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: volumesnapshotclasses.snapshot.storage.k8s.io
  annotations: {api-approved.kubernetes.io: "https://github.com/kubernetes-csi/external-snapshotter/pull/814"}
spec:
  group: snapshot.storage.k8s.io
  scope: Cluster
  names: {kind: VolumeSnapshotClass, plural: volumesnapshotclasses, shortNames: [vsclass, vsclasses]}
  versions:
    - name: v1
      served: true
      storage: true
      additionalPrinterColumns:
        - {name: Driver, type: string, jsonPath: .driver}
        - {name: DeletionPolicy, type: string, jsonPath: .deletionPolicy}
        - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
      schema:
        openAPIV3Schema:
          type: object
          required: [driver, deletionPolicy]
          properties:
            driver: {type: string}
            deletionPolicy: {type: string, enum: [Delete, Retain]}
            parameters: {type: object, additionalProperties: {type: string}}
    - {name: v1beta1, served: false, storage: false, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: volumesnapshots.snapshot.storage.k8s.io
  annotations: {api-approved.kubernetes.io: "https://github.com/kubernetes-csi/external-snapshotter/pull/814"}
spec:
  group: snapshot.storage.k8s.io
  scope: Namespaced
  names: {kind: VolumeSnapshot, plural: volumesnapshots, shortNames: [vs]}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      additionalPrinterColumns:
        - {name: ReadyToUse, type: boolean, jsonPath: .status.readyToUse}
        - {name: SourcePVC, type: string, jsonPath: .spec.source.persistentVolumeClaimName}
        - {name: SourceSnapshotContent, type: string, jsonPath: .spec.source.volumeSnapshotContentName}
        - {name: RestoreSize, type: string, jsonPath: .status.restoreSize}
        - {name: SnapshotClass, type: string, jsonPath: .spec.volumeSnapshotClassName}
        - {name: SnapshotContent, type: string, jsonPath: .status.boundVolumeSnapshotContentName}
        - {name: CreationTime, type: date, jsonPath: .status.creationTime}
        - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          properties:
            spec:
              type: object
              required: [source]
              properties:
                volumeSnapshotClassName: {type: string, minLength: 1}
                source:
                  type: object
                  minProperties: 1
                  maxProperties: 1
                  x-kubernetes-validations: [{rule: self == oldSelf, message: a snapshot keeps its source}]
                  properties: {persistentVolumeClaimName: {type: string}, volumeSnapshotContentName: {type: string}}
            status:
              type: object
              properties:
                readyToUse: {type: boolean}
                restoreSize: {x-kubernetes-int-or-string: true}
                creationTime: {type: string, format: date-time}
                boundVolumeSnapshotContentName: {type: string}
                volumeGroupSnapshotName: {type: string}
                error: {type: object, properties: {message: {type: string}, time: {type: string, format: date-time}}}
    - {name: v1beta1, served: false, storage: false, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: volumesnapshotcontents.snapshot.storage.k8s.io
  annotations: {api-approved.kubernetes.io: "https://github.com/kubernetes-csi/external-snapshotter/pull/955"}
spec:
  group: snapshot.storage.k8s.io
  scope: Cluster
  names: {kind: VolumeSnapshotContent, plural: volumesnapshotcontents, shortNames: [vsc, vscs]}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      additionalPrinterColumns:
        - {name: ReadyToUse, type: boolean, jsonPath: .status.readyToUse}
        - {name: RestoreSize, type: integer, jsonPath: .status.restoreSize}
        - {name: DeletionPolicy, type: string, jsonPath: .spec.deletionPolicy}
        - {name: Driver, type: string, jsonPath: .spec.driver}
        - {name: VolumeSnapshotClass, type: string, jsonPath: .spec.volumeSnapshotClassName}
        - {name: VolumeSnapshot, type: string, jsonPath: .spec.volumeSnapshotRef.name}
        - {name: VolumeSnapshotNamespace, type: string, jsonPath: .spec.volumeSnapshotRef.namespace}
        - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          properties:
            spec:
              type: object
              required: [driver, deletionPolicy, source, volumeSnapshotRef]
              x-kubernetes-validations:
                - rule: "has(oldSelf.sourceVolumeMode) ? has(self.sourceVolumeMode) && self.sourceVolumeMode == oldSelf.sourceVolumeMode : true"
                  message: a snapshot keeps its sourceVolumeMode
              properties:
                driver: {type: string}
                deletionPolicy: {type: string, enum: [Delete, Retain]}
                volumeSnapshotClassName: {type: string}
                sourceVolumeMode: {type: string}
                source:
                  type: object
                  minProperties: 1
                  maxProperties: 1
                  x-kubernetes-validations: [{rule: self == oldSelf, message: a snapshot keeps its source}]
                  properties: {volumeHandle: {type: string}, snapshotHandle: {type: string}}
                volumeSnapshotRef:
                  type: object
                  x-kubernetes-map-type: atomic
                  required: [name, namespace]
                  properties:
                    apiVersion: {type: string}
                    kind: {type: string}
                    namespace: {type: string}
                    name: {type: string}
                    uid: {type: string}
                    resourceVersion: {type: string}
                    fieldPath: {type: string}
            status:
              type: object
              properties:
                readyToUse: {type: boolean}
                restoreSize: {type: integer, format: int64, minimum: 0}
                creationTime: {type: integer, format: int64}
                snapshotHandle: {type: string}
                volumeGroupSnapshotHandle: {type: string}
                error: {type: object, properties: {message: {type: string}, time: {type: string, format: date-time}}}
    - {name: v1beta1, served: false, storage: false, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
