# Every value is right, but Spark operators 2.0.0 to 2.0.2 fail on the absent sizeLimit.
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata:
  name: local-dir
spec:
  type: Scala
  mode: cluster
  image: spark:3.5.5
  sparkVersion: 3.5.5
  mainClass: org.apache.spark.examples.SparkPi
  mainApplicationFile: local:///opt/spark/examples/jars/spark-examples.jar
  driver:
    cores: 2
    coreLimit: 8124m
    memory: 6123m
    volumeMounts:
      - name: spark-local-dir-nvme
        mountPath: /scratch
  executor:
    instances: 2
    cores: 2
    coreLimit: 8124m
    memory: 6123m
    volumeMounts:
      - name: spark-local-dir-nvme
        mountPath: /scratch
  volumes:
    - name: spark-local-dir-nvme
      emptyDir: {}
