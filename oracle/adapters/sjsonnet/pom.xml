<!-- Only lists the libraries: ./install has Maven copy them, then runs javac. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>lockstep</groupId>
  <artifactId>sjsonnet-adapter</artifactId>
  <version>1</version>
  <packaging>pom</packaging>
  <dependencies>
    <dependency>
      <groupId>com.databricks</groupId>
      <artifactId>sjsonnet_2.13</artifactId>
      <version>0.4.9</version>
    </dependency>
  </dependencies>
</project>
