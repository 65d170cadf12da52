# Makes the keys, certificates and plugins of KubectlComparisonTest in the working directory.
set -e
key() { name=$1; shift; openssl genpkey -out $name.key "$@"; }
ec() { key $1 -algorithm EC -pkeyopt ec_paramgen_curve:${2:-P-256}; }
sign() {
  openssl req -new -key $1.key -subj /CN=$1/O=certified |
    openssl x509 -req -CA ${2:-ca}.crt -CAkey ${2:-ca}.key -set_serial 1 -days 1 \
      -extfile names -out $1.crt
}
echo subjectAltName=DNS:sni.test > names
for name in ca other-ca; do
  ec $name
  openssl req -x509 -new -key $name.key -subj /CN=$name -days 1 -out $name.crt
done
key rsa -algorithm RSA
key ed25519 -algorithm ED25519
ec p256; ec p384 P-384; ec p521 P-521; ec sni; ec stranger
openssl ecparam -genkey -name prime256v1 -out with-parameters.key
for name in rsa ed25519 p256 p384 p521 sni with-parameters; do sign $name; done
sign stranger other-ca
for name in rsa p256 p384 p521; do openssl pkey -in $name.key -traditional -out $name-old.key; done
openssl pkey -in p256.key -aes128 -passout pass:hunter22 -out encrypted.key
cat p256.crt p256.key > both.pem

echo 'hunter22-alice,alice,1,system:masters' > tokens.csv
echo 'hunter22-bob,bob,2' >> tokens.csv
echo hunter22-bob > bob.token
: > empty

# Prints the credential in the file that its first argument names.
cat > plugin <<'END'
#!/bin/sh
cd "$(dirname "$0")"
echo "a remark that is no part of the answer" >&2
printf '{"info": %s, "second": "%s", "variable": "%s"}' "$KUBERNETES_EXEC_INFO" "$2" "$VARIABLE" > told
echo >> "$1.runs"
version=$(printf %s "$KUBERNETES_EXEC_INFO" | grep -o 'client.authentication.k8s.io/v1[a-z0-9]*')
printf '{"kind": "ExecCredential", "apiVersion": "%s", "status": %s}' "${VERSION:-$version}" "$(cat "$1.json")"
exit "${EXIT:-0}"
END
chmod +x plugin
text() { awk '{printf "%s\\n", $0}' $1; }
certificate() {
  printf '{"clientCertificateData": "%s", "clientKeyData": "%s"%s}' "$(text $2.crt)" "$(text $3.key)" "$4" > $1.json
}
certificate p256 p256 p256-old
certificate p384 p384 p384
certificate stranger stranger stranger
certificate mismatched p256 rsa
certificate expired p256 p256 ', "expirationTimestamp": "2020-01-01T00:00:00Z"'
echo '{"token": "hunter22-alice"}' > alice.json
echo '{"token": "hunter22-bob", "expirationTimestamp": "2020-01-01T01:00:00+01:00"}' > expired-bob.json
echo '{"token": "hunter22-revoked"}' > revoked.json
echo '{}' > nothing.json
echo '{hunter22: [' > garbage.json
