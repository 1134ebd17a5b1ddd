# The driver's limit is under its request of two cores, and the executor's is a template's missing value.
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata:
  name: rejected
spec:
  type: Scala
  mode: cluster
  image: spark:3.5.5
  sparkVersion: 3.5.5
  mainClass: org.apache.spark.examples.SparkPi
  mainApplicationFile: local:///opt/spark/examples/jars/spark-examples.jar
  driver:
    cores: 2
    coreLimit: 1200m
  executor:
    instances: 1
    coreLimit: "<nil>"
