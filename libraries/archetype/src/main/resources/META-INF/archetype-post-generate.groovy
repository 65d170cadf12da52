// An archetype cannot leave files out, so it generates those of all flavours, and this removes the others'.
def sources = request.getPackage().replace('.', '/')
def files = [
    provider: ["src/main/java/$sources/Cloud.java", "src/main/java/$sources/InfrastructureActuator.java",
               "src/main/java/$sources/Provider.java", "src/test/java/$sources/ProviderTest.java",
               "src/main/java/$sources/ControlPlaneEnsurer.java", "src/test/java/$sources/ControlPlaneEnsurerTest.java"],
    service : ["src/main/java/$sources/ServiceExtension.java", "src/test/java/$sources/ServiceExtensionTest.java",
               'src/main/resources/images.yaml', 'src/main/resources/seed.yaml', 'src/main/resources/shoot.yaml'],
    os      : ["src/main/java/$sources/OsExtension.java", "src/test/java/$sources/OsExtensionTest.java"],
    network : ["src/main/java/$sources/NetworkExtension.java", "src/test/java/$sources/NetworkExtensionTest.java",
               'src/main/resources/charts'],
]

def project = new File(request.outputDirectory, request.artifactId)
def flavour = request.properties.getProperty('flavour')
if (files.remove(flavour) == null) {
  throw new IllegalArgumentException("flavour must be provider, service, os or network, not '$flavour'; remove $project and try again")
}
files.values().flatten().each {
  def file = new File(project, it.toString())
  file.isDirectory() ? file.deleteDir() : file.delete()
}
new File(project, 'src/main/resources').delete() // Only if it is empty.
