# ray up configs/ray-up.yaml
# ray exec configs/ray-up.yaml --tmux 'mijnlieff prove --config ~/mijnlieff/configs/large/5x5-twelve.toml --address auto --workers 256 --out s3://my-bucket/5x5'
# ray down configs/ray-up.yaml
# An example for Ray's cluster launcher on AWS, which needs boto3. It passes Ray's schema, but has NOT been run.
# The role that the launcher makes for the head may use S3, so no keys are needed.
cluster_name: mijnlieff

provider:
  type: aws
  region: us-west-2
  cache_stopped_nodes: false

auth:
  ssh_user: ubuntu

docker:  # so that every node has the same Python and Ray
  image: rayproject/ray:2.61.0-py311
  container_name: ray

max_workers: 8
idle_timeout_minutes: 2

head_node_type: head
available_node_types:
  head:
    resources: {CPU: 0}  # the head drives and stores; the workers search
    node_config:
      InstanceType: m7a.xlarge
  searcher:
    min_workers: 0
    max_workers: 8
    resources: {CPU: 32}
    node_config:
      InstanceType: c7a.8xlarge
      InstanceMarketOptions: {MarketType: spot}

# Make the token first with `ray get-auth-token --generate`, and run `ray up` from the project's root.
file_mounts:
  ~/.ray/auth_token: ~/.ray/auth_token
  ~/mijnlieff: .
rsync_exclude: ["**/.git", "**/.venv", "**/build", "**/runs"]
rsync_filter: []

setup_commands:
  - pip install ~/mijnlieff

# A second `ray up` fails here, since Ray is running already: give it --no-restart.
head_start_ray_commands:
  - ray start --head --port=6379 --disable-usage-stats --autoscaling-config=~/ray_bootstrap_config.yaml

worker_start_ray_commands:
  - RAY_worker_niceness=0 ray start --address=$RAY_HEAD_IP:6379
