# kubectl apply -f configs/kuberay.yaml
# An example for KubeRay 1.6 or later. It follows KubeRay's documentation, but has NOT been run.
# Build the image yourself, in a clone, from this Dockerfile. An image for workers alone needs only its first two lines.
#   FROM rayproject/ray:2.61.0-py311
#   RUN pip install 'cloudpickle>=3.0' 'filelock>=4.7' 'markupsafe>=3.0' 'numba>=0.68,<0.69' 'numpy>=2.0' 'platformdirs>=4.0' 'psutil>=5.9' ray==2.61.0
#   COPY --chown=ray . mijnlieff
#   RUN pip install ./mijnlieff
# Create the secret too, with AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and, unless it is for AWS, AWS_ENDPOINT_URL.
apiVersion: ray.io/v1
kind: RayJob
metadata:
  name: mijnlieff
spec:
  entrypoint: >-
    mijnlieff prove --layout 5x5 --hand pusher=3,straight=3,diagonal=3,puller=3 --workers 128 --out s3://my-bucket/5x5
  backoffLimit: 3  # If the head is lost, a new cluster resumes from the bucket.
  shutdownAfterJobFinishes: true
  rayClusterSpec:
    rayVersion: "2.61.0"
    enableInTreeAutoscaling: true  # It scales between minReplicas and maxReplicas.
    authOptions:
      mode: token
    headGroupSpec:
      rayStartParams:
        num-cpus: "0"  # The head drives and stores. The workers search.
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
              eks.amazonaws.com/capacityType: SPOT  # On GKE, use cloud.google.com/gke-spot: "true".
            containers:
              - name: ray-worker
                image: registry.example.com/mijnlieff:latest
                env:
                  - {name: RAY_worker_niceness, value: "0"}
                resources:
                  limits: {cpu: "8", memory: 8Gi}
