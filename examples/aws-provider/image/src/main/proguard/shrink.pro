# ProGuard only removes what the provider cannot reach. It changes no code and no name.
-dontoptimize
-keepnames class ** { *; }
-keepattributes SourceFile,LineNumberTable,InnerClasses,EnclosingMethod,Signature
-keep class dev.trowel.** { *; }

# What the JDK and the SDK find by reflection.
-keepclassmembers enum * { *; }
-keep class * implements software.amazon.awssdk.http.SdkHttpService { <init>(); }

# The SDK names optional libraries, such as its native runtime, and the tests name theirs.
-dontwarn
-dontnote
