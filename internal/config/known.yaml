# What a schema cannot say about well-known kinds, in the form of the configuration's `fields` (docs/configuration.md).
# Where a kind's CRD is at hand, it decides which of these fields exist and which JSON types they take.
# Each kind has a case in known_test.go.

# Argo Workflows. A template is a Pod. One that stands inline in a step or a task is not followed any deeper.
- group: argoproj.io
  kind: &argo "{Workflow,WorkflowTemplate,ClusterWorkflowTemplate,CronWorkflow}"
  path: "spec{,.workflowSpec}.{templateDefaults,templates[*]{,.steps[*][*].inline,.dag.tasks[*].inline}}.{container,script,sidecars[*],initContainers[*],containerSet.containers[*]}"
  role: container
- {group: argoproj.io, kind: *argo, path: "spec{,.workflowSpec}.executorPlugins[*].spec.sidecar.container", role: container}
- {group: argoproj.io, kind: *argo, path: "spec{,.workflowSpec}{,.templateDefaults,.templates[*]}.podResources", role: resources}
- {group: argoproj.io, kind: *argo, path: "spec{,.workflowSpec}{,.templateDefaults,.templates[*]}.volumes[*].emptyDir.sizeLimit", measure: storage}
- {group: argoproj.io, kind: *argo, path: "spec{,.workflowSpec}{.volumeClaimTemplates[*],{,.templateDefaults,.templates[*]}.volumes[*].ephemeral.volumeClaimTemplate}.spec.resources.requests[*]", measure: byKey, role: claim}

# Tekton. A step is merged with its stepTemplate and its run's overrides, so it is no whole container.
# v1 has computeResources where v1beta1 has resources.
- {group: tekton.dev, kind: "{Task,ClusterTask}", path: "spec.{steps[*],sidecars[*],stepTemplate}.{computeResources,resources}", role: resources}
- {group: tekton.dev, kind: TaskRun, path: "spec.{taskSpec.{steps[*],sidecars[*],stepTemplate},{step,sidecar}{Specs,Overrides}[*]}.{computeResources,resources}", role: resources}
- {group: tekton.dev, kind: Pipeline, path: "spec.{tasks,finally}[*].taskSpec.{steps[*],sidecars[*],stepTemplate}.{computeResources,resources}", role: resources}
- {group: tekton.dev, kind: PipelineRun, path: "spec.pipelineSpec.{tasks,finally}[*].taskSpec.{steps[*],sidecars[*],stepTemplate}.{computeResources,resources}", role: resources}
- {group: tekton.dev, kind: PipelineRun, path: "spec.taskRunSpecs[*].{step,sidecar}{Specs,Overrides}[*].{computeResources,resources}", role: resources}
- {group: tekton.dev, kind: "{Task,ClusterTask,TaskRun}", path: "spec{,.taskSpec}.{steps[*],sidecars[*],stepTemplate}", role: process}
- {group: tekton.dev, kind: "{Pipeline,PipelineRun}", path: "spec{,.pipelineSpec}.{tasks,finally}[*].taskSpec.{steps[*],sidecars[*],stepTemplate}", role: process}
- {group: tekton.dev, kind: StepAction, path: spec, role: process}
# A task's request is divided among its steps, and each gets the whole limit. So the request may be the larger.
- {group: tekton.dev, kind: TaskRun, path: "spec.computeResources.requests[*]", measure: byKey, role: request}
- {group: tekton.dev, kind: TaskRun, path: "spec.computeResources.limits[*]", measure: byKey, role: limit}
- {group: tekton.dev, kind: PipelineRun, path: "spec.taskRunSpecs[*].computeResources.requests[*]", measure: byKey, role: request}
- {group: tekton.dev, kind: PipelineRun, path: "spec.taskRunSpecs[*].computeResources.limits[*]", measure: byKey, role: limit}
- {group: tekton.dev, kind: "{Task,Pipeline,Custom}Run", path: "spec.workspaces[*].volumeClaimTemplate.spec.resources.requests[*]", measure: byKey, role: claim}
- {group: tekton.dev, kind: "{Task,Pipeline,Custom}Run", path: "spec.{workspaces,{,taskRunTemplate.}podTemplate.volumes}[*].emptyDir.sizeLimit", measure: storage}
- {group: tekton.dev, kind: "{Task,ClusterTask}", path: "spec.volumes[*].emptyDir.sizeLimit", measure: storage}

# KubeRay's own sidecars. The groups' Pod templates are found by their shape.
- {group: ray.io, kind: RayCluster, path: "spec.{autoscalerOptions,historyServerOptions.collectorOptions}.resources", role: resources}
- {group: ray.io, kind: RayJob, path: "spec.rayClusterSpec.{autoscalerOptions,historyServerOptions.collectorOptions}.resources", role: resources}
- {group: ray.io, kind: RayService, path: "spec.rayClusterConfig.{autoscalerOptions,historyServerOptions.collectorOptions}.resources", role: resources}
- {group: ray.io, kind: RayCronJob, path: "spec.jobTemplate{,.spec}.rayClusterSpec.{autoscalerOptions,historyServerOptions.collectorOptions}.resources", role: resources}

# Kueue. A Cohort, unlike a ClusterQueue, may lend more than its own quota.
# Workloads are still admitted where only a borrowing limit, a lending limit or a Cohort's quota is too small.
- {group: kueue.x-k8s.io, kind: ClusterQueue, path: "spec.resourceGroups[*].flavors[*].resources[*].nominalQuota", measure: byName, role: maximum, overflow: unlimited}
- {group: kueue.x-k8s.io, kind: ClusterQueue, path: "spec.resourceGroups[*].flavors[*].resources[*].borrowingLimit", measure: byName, overflow: unlimited}
- {group: kueue.x-k8s.io, kind: ClusterQueue, path: "spec.resourceGroups[*].flavors[*].resources[*].lendingLimit", measure: byName, overflow: unlimited, atMost: nominalQuota}
- {group: kueue.x-k8s.io, kind: Cohort, path: "spec.resourceGroups[*].flavors[*].resources[*].{nominalQuota,borrowingLimit,lendingLimit}", measure: byName, overflow: unlimited}
- {group: kueue.x-k8s.io, kind: "{ClusterQueue,Cohort,LocalQueue}", path: spec.fairSharing.weight}

# Volcano. A job's Pod templates are found by their shape.
- {group: scheduling.volcano.sh, kind: Queue, path: "spec.capability[*]", measure: byKey, role: maximum, overflow: thousandths}
- {group: scheduling.volcano.sh, kind: Queue, path: "spec.{deserved,extendClusters[*].capacity}[*]", measure: byKey, overflow: thousandths}
- {group: scheduling.volcano.sh, kind: Queue, path: "spec.guarantee.resource[*]", measure: byKey, role: minimum, overflow: thousandths}
- {group: scheduling.volcano.sh, kind: PodGroup, path: "spec.minResources[*]", measure: byKey, role: minimum, overflow: thousandths}
- {group: batch.volcano.sh, kind: Job, path: "spec.volumes[*].volumeClaim.resources.requests[*]", measure: byKey, role: claim}
- {group: batch.volcano.sh, kind: CronJob, path: "spec.jobTemplate.spec.volumes[*].volumeClaim.resources.requests[*]", measure: byKey, role: claim}
- {group: flow.volcano.sh, kind: JobTemplate, path: "spec.volumes[*].volumeClaim.resources.requests[*]", measure: byKey, role: claim}

# Karpenter. A NodeClaim's requests are those of all the Pods that its node is for.
# An EC2NodeClass's kubelet settings may be expressions or percentages, and are left alone.
- {group: karpenter.sh, kind: NodePool, path: "spec.limits[*]", measure: byKey, role: maximum, overflow: unlimited}
- {group: karpenter.sh, kind: NodeClaim, path: "spec.resources.requests[*]", measure: byKey, role: minimum}
- {group: karpenter.sh, kind: NodeOverlay, path: "spec.capacity[*]", measure: byKey}
- {group: karpenter.k8s.aws, kind: EC2NodeClass, path: "spec.blockDeviceMappings[*].ebs.volumeSize", measure: storage}

# Strimzi. Its sizes are strings that become a claim's or an emptyDir's as they are.
- {group: kafka.strimzi.io, kind: KafkaNodePool, path: "spec.storage{,.volumes[*]}.size", measure: storage, role: claim}
- {group: kafka.strimzi.io, kind: KafkaNodePool, path: "spec.storage{,.volumes[*]}.sizeLimit", measure: storage}
- {group: kafka.strimzi.io, kind: Kafka, path: "spec.{kafka,zookeeper}.storage{,.volumes[*]}.size", measure: storage, role: claim}
- {group: kafka.strimzi.io, kind: Kafka, path: "spec.{kafka,zookeeper}.storage{,.volumes[*]}.sizeLimit", measure: storage}
- {group: kafka.strimzi.io, kind: Kafka, path: "spec.{kafka,zookeeper,cruiseControl,kafkaExporter,extraMetrics,entityOperator.{topic,user}Operator}.resources", role: resources}
- {group: kafka.strimzi.io, kind: Kafka, path: "spec.{kafka,zookeeper,cruiseControl,kafkaExporter,entityOperator}.template.pod.{tmpDirSizeLimit,volumes[*].emptyDir.sizeLimit}", measure: storage}
- {group: kafka.strimzi.io, kind: &strimzi "Kafka{NodePool,Connect,MirrorMaker2,Bridge}", path: spec.resources, role: resources}
- {group: kafka.strimzi.io, kind: *strimzi, path: "spec.template.{pod,buildPod}.{tmpDirSizeLimit,volumes[*].emptyDir.sizeLimit}", measure: storage}
- {group: kafka.strimzi.io, kind: KafkaConnect, path: spec.build.resources, role: resources}
- {group: kafka.strimzi.io, kind: Kafka, path: "spec.{kafka,zookeeper,cruiseControl,extraMetrics,entityOperator.{topic,user}Operator}.jvmOptions", role: jvmOptions}
- {group: kafka.strimzi.io, kind: *strimzi, path: spec.jvmOptions, role: jvmOptions}

# The Vertical Pod Autoscaler.
- {group: autoscaling.k8s.io, kind: VerticalPodAutoscaler, path: "spec.resourcePolicy.containerPolicies[*].minAllowed[*]", measure: byKey, role: minimum, atMost: maxAllowed}
- {group: autoscaling.k8s.io, kind: VerticalPodAutoscaler, path: "spec.resourcePolicy.containerPolicies[*].maxAllowed[*]", measure: byKey}
- {group: autoscaling.k8s.io, kind: VerticalPodAutoscaler, path: "spec.resourcePolicy.containerPolicies[*].oomMinBumpUp", measure: memory, role: minimum}
- {group: autoscaling.k8s.io, kind: VerticalPodAutoscaler, path: "spec.resourcePolicy.containerPolicies[*].oomBumpUpRatio"}
- {group: autoscaling.k8s.io, kind: VerticalPodAutoscaler, path: "spec{,.resourcePolicy.containerPolicies[*]}.startupBoost.cpu.quantity", measure: cpu}

# KServe. A model is merged with its runtime's container, so it is no whole container.
- {group: serving.kserve.io, kind: InferenceService, role: resources, path: "spec.{explainer.art,{predictor,canary[*].predictor}.{model,huggingface,lightgbm,onnx,paddle,pmml,pytorch,sklearn,tensorflow,triton,xgboost}}.resources"}
- {group: serving.kserve.io, kind: InferenceService, role: process, path: "spec.{explainer.art,{predictor,canary[*].predictor}.{model,huggingface,lightgbm,onnx,paddle,pmml,pytorch,sklearn,tensorflow,triton,xgboost}}"}
- {group: serving.kserve.io, kind: InferenceService, path: "spec.{{predictor,canary[*].predictor}{,.workerSpec},transformer,explainer}.resources", role: resources}
- {group: serving.kserve.io, kind: InferenceService, path: "spec.{{predictor,canary[*].predictor}{,.workerSpec},transformer,explainer}.volumes[*].emptyDir.sizeLimit", measure: storage}
- {group: serving.kserve.io, kind: "{,Cluster}ServingRuntime", path: "spec{,.workerSpec}.volumes[*].emptyDir.sizeLimit", measure: storage}
- {group: serving.kserve.io, kind: &llm "LLMInferenceService{,Config}", path: "spec.{{,prefill.}{template,worker},router.scheduler{,.tokenizer}.template}", role: podSpec}
- {group: serving.kserve.io, kind: *llm, path: "spec{,.prefill}.kvCacheOffloading.cpu", measure: memory}
- {group: serving.kserve.io, kind: *llm, path: "spec{,.prefill}.kvCacheOffloading.secondary[*].fileSystem.emptyDir.size", measure: storage}
- {group: serving.kserve.io, kind: *llm, path: "spec{,.prefill}.kvCacheOffloading.secondary[*].fileSystem.pvc.spec.resources.requests[*]", measure: byKey, role: claim}
- {group: serving.kserve.io, kind: InferenceGraph, path: spec.resources, role: resources}
- {group: serving.kserve.io, kind: ClusterStorageContainer, path: spec.container.resources, role: resources}
- {group: serving.kserve.io, kind: TrainedModel, path: spec.model.memory, measure: memory}
- {group: serving.kserve.io, kind: "LocalModel{,Namespace}Cache", path: spec.modelSize, measure: storage}
- {group: serving.kserve.io, kind: LocalModelNodeGroup, path: spec.storageLimit, measure: storage}
- {group: serving.kserve.io, kind: LocalModelNodeGroup, path: "spec.{persistentVolumeSpec.capacity,persistentVolumeClaimSpec.resources.requests}[*]", measure: byKey, role: claim}

# Knative Serving. The annotations size its queue proxy.
- {group: serving.knative.dev, kind: &knative "{Service,Configuration}", path: spec.template.spec, role: podSpec}
- {group: serving.knative.dev, kind: Revision, path: "spec.volumes[*].emptyDir.sizeLimit", measure: storage}
- {group: serving.knative.dev, kind: *knative, path: "spec.template.metadata.annotations[queue.sidecar.serving.knative.dev/cpu-resource-request]", measure: cpu, role: request, atMost: queue.sidecar.serving.knative.dev/cpu-resource-limit}
- {group: serving.knative.dev, kind: *knative, path: "spec.template.metadata.annotations[queue.sidecar.serving.knative.dev/cpu-resource-limit]", measure: cpu, role: limit}
- {group: serving.knative.dev, kind: *knative, path: "spec.template.metadata.annotations[queue.sidecar.serving.knative.dev/memory-resource-request]", measure: memory, role: request, atMost: queue.sidecar.serving.knative.dev/memory-resource-limit}
- {group: serving.knative.dev, kind: *knative, path: "spec.template.metadata.annotations[queue.sidecar.serving.knative.dev/memory-resource-limit]", measure: memory, role: limit}
- {group: serving.knative.dev, kind: *knative, path: "spec.template.metadata.annotations[queue.sidecar.serving.knative.dev/ephemeral-storage-resource-{request,limit}]", measure: storage}

# The Prometheus operator. retentionSize and the like have a grammar of their own, which the CRD enforces.
- {group: monitoring.coreos.com, kind: &prometheus "{Prometheus,PrometheusAgent,Alertmanager,ThanosRuler}", path: spec.resources, role: resources}
- {group: monitoring.coreos.com, kind: Prometheus, path: spec.thanos.resources, role: resources}
- {group: monitoring.coreos.com, kind: *prometheus, path: "spec.{storage,volumes[*]}.emptyDir.sizeLimit", measure: storage}
- {group: monitoring.coreos.com, kind: *prometheus, path: "spec.{storage,storage.ephemeral,volumes[*].ephemeral}.volumeClaimTemplate.spec.resources.requests[*]", measure: byKey, role: claim}

# CloudNativePG. A size may be empty where pvcTemplate has one.
- {group: postgresql.cnpg.io, kind: Cluster, path: spec.resources, role: resources}
- {group: postgresql.cnpg.io, kind: Cluster, path: spec, role: process}
- {group: postgresql.cnpg.io, kind: Cluster, path: spec.postgresql.parameters, role: postgresqlParameters}
- {group: postgresql.cnpg.io, kind: Cluster, path: "spec.{storage,walStorage,tablespaces[*].storage}.size", measure: storage, role: claim, mayBeEmpty: true}
- {group: postgresql.cnpg.io, kind: Cluster, path: "spec.{{storage,walStorage,tablespaces[*].storage}.pvcTemplate,ephemeralVolumeSource.volumeClaimTemplate.spec}.resources.requests[*]", measure: byKey, role: claim}
- {group: postgresql.cnpg.io, kind: Cluster, path: "spec.ephemeralVolumesSizeLimit.{shm,temporaryData}", measure: storage}
- {group: postgresql.cnpg.io, kind: Pooler, path: "spec.template.spec.volumes[*].emptyDir.sizeLimit", measure: storage}

# Elastic Cloud on Kubernetes. Each product has a group of its own.
- {group: elasticsearch.k8s.elastic.co, kind: Elasticsearch, path: "spec.nodeSets[*].podTemplate.spec", role: podSpec}
- {group: elasticsearch.k8s.elastic.co, kind: Elasticsearch, path: "spec.nodeSets[*].resources", role: resources}
- {group: elasticsearch.k8s.elastic.co, kind: Elasticsearch, path: "spec.nodeSets[*].resources.storage", measure: storage, role: claim}
- {group: elasticsearch.k8s.elastic.co, kind: Elasticsearch, path: "spec.nodeSets[*].volumeClaimTemplates[*].spec.resources.requests[*]", measure: byKey, role: claim}
- {group: kibana.k8s.elastic.co, kind: Kibana, path: "spec{,.backgroundTasks}.podTemplate.spec", role: podSpec}
- {group: kibana.k8s.elastic.co, kind: Kibana, path: "spec{,.backgroundTasks}.resources", role: resources}
- {group: logstash.k8s.elastic.co, kind: Logstash, path: spec.podTemplate.spec, role: podSpec}
- {group: logstash.k8s.elastic.co, kind: Logstash, path: spec.resources, role: resources}
- {group: logstash.k8s.elastic.co, kind: Logstash, path: "spec.volumeClaimTemplates[*].spec.resources.requests[*]", measure: byKey, role: claim}
- {group: agent.k8s.elastic.co, kind: Agent, path: "spec.{daemonSet,deployment,statefulSet}.podTemplate.spec", role: podSpec}
- {group: agent.k8s.elastic.co, kind: Agent, path: spec.resources, role: resources}
- {group: agent.k8s.elastic.co, kind: Agent, path: "spec.statefulSet.volumeClaimTemplates[*].spec.resources.requests[*]", measure: byKey, role: claim}
- {group: beat.k8s.elastic.co, kind: Beat, path: "spec.{daemonSet,deployment}.podTemplate.spec", role: podSpec}
- {group: beat.k8s.elastic.co, kind: Beat, path: spec.resources, role: resources}
- {group: apm.k8s.elastic.co, kind: ApmServer, path: spec.podTemplate.spec, role: podSpec}
- {group: apm.k8s.elastic.co, kind: ApmServer, path: spec.resources, role: resources}
- {group: enterprisesearch.k8s.elastic.co, kind: EnterpriseSearch, path: spec.podTemplate.spec, role: podSpec}
- {group: enterprisesearch.k8s.elastic.co, kind: EnterpriseSearch, path: spec.resources, role: resources}
- {group: maps.k8s.elastic.co, kind: ElasticMapsServer, path: spec.podTemplate.spec, role: podSpec}
- {group: maps.k8s.elastic.co, kind: ElasticMapsServer, path: spec.resources, role: resources}
- {group: autoscaling.k8s.elastic.co, kind: ElasticsearchAutoscaler, path: "spec.policies[*].resources.cpu.min", measure: cpu, role: minimum, atMost: max}
- {group: autoscaling.k8s.elastic.co, kind: ElasticsearchAutoscaler, path: "spec.policies[*].resources.cpu.max", measure: cpu}
- {group: autoscaling.k8s.elastic.co, kind: ElasticsearchAutoscaler, path: "spec.policies[*].resources.memory.min", measure: memory, role: minimum, atMost: max}
- {group: autoscaling.k8s.elastic.co, kind: ElasticsearchAutoscaler, path: "spec.policies[*].resources.memory.max", measure: memory}
- {group: autoscaling.k8s.elastic.co, kind: ElasticsearchAutoscaler, path: "spec.policies[*].resources.storage.min", measure: storage, role: minimum, atMost: max}
- {group: autoscaling.k8s.elastic.co, kind: ElasticsearchAutoscaler, path: "spec.policies[*].resources.storage.max", measure: storage}

# RabbitMQ. A storage of 0 turns persistence off, so it is not analyzed as a claim.
- {group: rabbitmq.com, kind: RabbitmqCluster, path: spec.resources, role: resources}
- {group: rabbitmq.com, kind: RabbitmqCluster, path: "spec.persistence.{storage,emptyDir.sizeLimit}", measure: storage}
- {group: rabbitmq.com, kind: RabbitmqCluster, path: spec.override.statefulSet.spec.template.spec, role: podSpec}
- {group: rabbitmq.com, kind: RabbitmqCluster, path: "spec.override.statefulSet.spec.volumeClaimTemplates[*].spec.resources.requests[*]", measure: byKey, role: claim}

# KubeVirt, and the DataVolumes of its importer.
- {group: kubevirt.io, kind: &vm "VirtualMachine{,Instance,InstanceReplicaSet}", path: "spec{,.template.spec}.domain.resources", role: resources}
- {group: kubevirt.io, kind: *vm, path: "spec{,.template.spec}.domain.memory.{guest,maxGuest}", measure: memory}
- {group: kubevirt.io, kind: *vm, path: "spec{,.template.spec}.volumes[*].{emptyDisk,hostDisk}.capacity", measure: storage}
- {group: kubevirt.io, kind: VirtualMachine, path: "spec.dataVolumeTemplates[*].spec.{pvc,storage}.resources.requests[*]", measure: byKey, role: claim}
- {group: pool.kubevirt.io, kind: VirtualMachinePool, path: spec.virtualMachineTemplate.spec.template.spec.domain.resources, role: resources}
- {group: pool.kubevirt.io, kind: VirtualMachinePool, path: "spec.virtualMachineTemplate.spec.template.spec.domain.memory.{guest,maxGuest}", measure: memory}
- {group: pool.kubevirt.io, kind: VirtualMachinePool, path: "spec.virtualMachineTemplate.spec.template.spec.volumes[*].{emptyDisk,hostDisk}.capacity", measure: storage}
- {group: pool.kubevirt.io, kind: VirtualMachinePool, path: "spec.virtualMachineTemplate.spec.dataVolumeTemplates[*].spec.{pvc,storage}.resources.requests[*]", measure: byKey, role: claim}
- {group: instancetype.kubevirt.io, kind: "VirtualMachine{,Cluster}Instancetype", path: "spec.memory.{guest,maxGuest}", measure: memory}
- {group: instancetype.kubevirt.io, kind: "VirtualMachine{,Cluster}Preference", path: spec.requirements.memory.guest, measure: memory, role: minimum}
- {group: cdi.kubevirt.io, kind: DataVolume, path: "spec.{pvc,storage}.resources.requests[*]", measure: byKey, role: claim}

# OpenKruise, whose CRDs leave templates schemaless. A sidecar's resourcesPolicy has expressions such as cpu*50%.
- {group: apps.kruise.io, kind: "{CloneSet,StatefulSet,DaemonSet,BroadcastJob}", path: spec.template.spec, role: podSpec}
- {group: apps.kruise.io, kind: "{CloneSet,StatefulSet}", path: "spec.volumeClaimTemplates[*].spec.resources.requests[*]", measure: byKey, role: claim}
- {group: apps.kruise.io, kind: AdvancedCronJob, path: "spec.template.{job,broadcastJob}Template.spec.template.spec", role: podSpec}
- {group: apps.kruise.io, kind: UnitedDeployment, path: "spec.template.{advancedStatefulSet,cloneSet,deployment,statefulSet}Template.spec.template.spec", role: podSpec}
- {group: apps.kruise.io, kind: UnitedDeployment, path: "spec.template.{advancedStatefulSet,cloneSet,statefulSet}Template.spec.volumeClaimTemplates[*].spec.resources.requests[*]", measure: byKey, role: claim}
- {group: apps.kruise.io, kind: SidecarSet, path: "spec.{containers,initContainers}[*].resourcesPolicy", role: none}
- {group: apps.kruise.io, kind: SidecarSet, path: "spec.volumes[*].emptyDir.sizeLimit", measure: storage}

# Argo Rollouts.
- {group: argoproj.io, kind: Rollout, path: spec.template.spec, role: podSpec}
- {group: argoproj.io, kind: Experiment, path: "spec.templates[*].template.spec", role: podSpec}

# Argo CD's operator.
- {group: argoproj.io, kind: ArgoCD, path: "spec.{applicationSet,argoCDAgent.{agent,principal},commitServer,controller,dex,grafana,ha,imageUpdater,notifications,promoter,redis,repo,server,sso{,.dex,.keycloak}}.resources", role: resources}
- {group: argoproj.io, kind: ArgoCD, path: "spec.{applicationSet,argoCDAgent.{agent,principal},commitServer,controller,imageUpdater,notifications,promoter,repo,server,sso.dex}", role: process}
- {group: argoproj.io, kind: ArgoCD, path: "spec.{controller,repo,server}.sidecarContainers[*]", role: container}
- {group: argoproj.io, kind: ArgoCD, path: "spec.{applicationSet,controller,repo,server,sso.dex}.volumes[*].emptyDir.sizeLimit", measure: storage}
- {group: argoproj.io, kind: ArgoCDExport, path: "spec.storage.pvc.resources.requests[*]", measure: byKey, role: claim}

# The OpenTelemetry operator. An Instrumentation's env goes to other containers than its resources do.
- {group: opentelemetry.io, kind: &otel "{OpenTelemetryCollector,TargetAllocator,OpAMPBridge}", path: spec.resources, role: resources}
- {group: opentelemetry.io, kind: *otel, path: spec, role: process}
- {group: opentelemetry.io, kind: *otel, path: "spec.volumes[*].emptyDir.sizeLimit", measure: storage}
- {group: opentelemetry.io, kind: "{OpenTelemetryCollector,TargetAllocator}", path: "spec.additionalContainers[*]", role: container}
- {group: opentelemetry.io, kind: OpenTelemetryCollector, path: spec.targetAllocator.resources, role: resources}
- {group: opentelemetry.io, kind: OpenTelemetryCollector, path: spec.targetAllocator, role: process}
- {group: opentelemetry.io, kind: OpenTelemetryCollector, path: "spec.volumeClaimTemplates[*].spec.resources.requests[*]", measure: byKey, role: claim}
- {group: opentelemetry.io, kind: Instrumentation, path: "spec.{java.resources,{apacheHttpd,dotnet,go,nginx,nodejs,php,python,ruby}.resourceRequirements}", role: resources}
- {group: opentelemetry.io, kind: Instrumentation, path: "spec.{apacheHttpd,dotnet,go,java,nginx,nodejs,python}.volumeLimitSize", measure: storage}
- {group: opentelemetry.io, kind: Instrumentation, path: "spec.{apacheHttpd,dotnet,go,java,nginx,nodejs,php,python,ruby}.volumeClaimTemplate.spec.resources.requests[*]", measure: byKey, role: claim}
