# kubectl apply -f configs/kuberay.yaml
# An example for KubeRay 1.6 or later. It follows KubeRay's documentation, but has NOT been run.
# Build the image yourself: rayproject/ray:2.61.0-py311 with this project installed by pip. Make the secret too, with
# AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and, for a store other than Amazon's, AWS_ENDPOINT_URL.
apiVersion: ray.io/v1
kind: RayJob
metadata:
  name: mijnlieff
spec:
  entrypoint: >-
    mijnlieff prove --layout 5x5 --hand pusher=3,straight=3,diagonal=3,puller=3 --workers 128 --out s3://my-bucket/5x5
  backoffLimit: 3  # if the head is lost, a new cluster resumes from the bucket
  shutdownAfterJobFinishes: true
  rayClusterSpec:
    rayVersion: "2.61.0"
    enableInTreeAutoscaling: true  # between minReplicas and maxReplicas
    authOptions:
      mode: token
    headGroupSpec:
      rayStartParams:
        num-cpus: "0"  # the head drives and stores; the workers search
      template:
        spec:
          containers:
            - name: ray-head
              image: registry.example.com/mijnlieff:latest
              envFrom:
                - secretRef: {name: mijnlieff-store}
              resources:
                limits: {cpu: "2", memory: 4Gi}
    workerGroupSpecs:
      - groupName: searchers
        replicas: 0
        minReplicas: 0
        maxReplicas: 16
        rayStartParams: {}
        template:
          spec:
            nodeSelector:
              eks.amazonaws.com/capacityType: SPOT  # on GKE, cloud.google.com/gke-spot: "true"
            containers:
              - name: ray-worker
                image: registry.example.com/mijnlieff:latest
                env:
                  - {name: RAY_worker_niceness, value: "0"}
                resources:
                  limits: {cpu: "8", memory: 8Gi}
