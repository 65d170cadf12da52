// An archetype cannot leave files out, so it generates those of both flavours, and this removes the other's.
def sources = request.getPackage().replace('.', '/')
def files = [
    provider: ["src/main/java/$sources/Cloud.java", "src/main/java/$sources/InfrastructureActuator.java",
               "src/main/java/$sources/Provider.java", "src/test/java/$sources/ProviderTest.java",
               "src/main/java/$sources/ControlPlaneEnsurer.java", "src/test/java/$sources/ControlPlaneEnsurerTest.java"],
    service : ["src/main/java/$sources/ServiceExtension.java", "src/test/java/$sources/ServiceExtensionTest.java",
               'src/main/resources/images.yaml', 'src/main/resources/seed.yaml', 'src/main/resources/shoot.yaml',
               'src/main/resources'],
]

def project = new File(request.outputDirectory, request.artifactId)
def flavour = request.properties.getProperty('flavour')
if (files.remove(flavour) == null) {
  throw new IllegalArgumentException("flavour must be provider or service, not '$flavour'; remove $project and try again")
}
files.values().flatten().each { new File(project, it.toString()).delete() }
