"""Creates the Pod on standard input as a job runner would, and prints its memory limit or the error's body."""
import json
import sys

from kubernetes import client, config, dynamic

config.load_kube_config()
namespace = config.list_kube_config_contexts()[1]["context"]["namespace"]
pods = dynamic.DynamicClient(client.ApiClient(), cache_file=sys.argv[1]).resources.get(api_version="v1", kind="Pod")
try:
    print(pods.create(body=json.load(sys.stdin), namespace=namespace).spec.containers[0].resources.limits.memory)
except dynamic.exceptions.BadRequestError as error:
    sys.stdout.buffer.write(error.body)
    sys.exit(1)
