# Under limit-range.yaml the driver starts and no executor does: 8g of heap needs more than 8Gi.
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata:
  name: too-large
spec:
  type: Scala
  mode: cluster
  image: spark:3.5.5
  sparkVersion: 3.5.5
  mainClass: org.apache.spark.examples.SparkPi
  mainApplicationFile: local:///opt/spark/examples/jars/spark-examples.jar
  driver:
    memory: 1g
  executor:
    instances: 2
    memory: 8g
