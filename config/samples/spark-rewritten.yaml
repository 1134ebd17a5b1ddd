# 2000m is right but not canonical, and Spark cannot read 4Gi. Each has one exact rewrite.
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata:
  name: rewritten
spec:
  type: Scala
  mode: cluster
  image: spark:3.5.5
  sparkVersion: 3.5.5
  mainClass: org.apache.spark.examples.SparkPi
  mainApplicationFile: local:///opt/spark/examples/jars/spark-examples.jar
  driver:
    cores: 2
    coreLimit: 2000m
    memory: 4Gi
  executor:
    instances: 1
