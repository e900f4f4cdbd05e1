"""Encrypts with OpenSSL's library, because its command line has neither GCM nor XTS.

Each line of the input has a cipher's name, and then in hex the key, the IV, the associated data and
the text, with commas between. Each line of the output has the ciphertext, and for GCM then the tag.
"""

import sys
from ctypes import CDLL, byref, c_int, c_void_p, create_string_buffer
from ctypes.util import find_library

SET_IV_LENGTH, GET_TAG = 0x9, 0x10

library = CDLL(find_library("crypto"))
library.EVP_CIPHER_CTX_new.restype = library.EVP_get_cipherbyname.restype = c_void_p
context = c_void_p(library.EVP_CIPHER_CTX_new())


def call(function: str, *arguments: object) -> None:
    if getattr(library, function)(context, *arguments) != 1:
        sys.exit(f"{function} failed")


def encrypt(name: str, key: bytes, iv: bytes, header: bytes, text: bytes) -> bytes:
    output, tag, written = create_string_buffer(len(text)), create_string_buffer(16), c_int()
    is_gcm = name.endswith("gcm")
    call("EVP_EncryptInit_ex", c_void_p(library.EVP_get_cipherbyname(name.encode())), None, None, None)
    if is_gcm:
        call("EVP_CIPHER_CTX_ctrl", SET_IV_LENGTH, len(iv), None)
    call("EVP_EncryptInit_ex", None, None, key, iv)
    if is_gcm:
        call("EVP_EncryptUpdate", None, byref(written), header, len(header))
    call("EVP_EncryptUpdate", output, byref(written), text, len(text))
    if not is_gcm:
        return output.raw
    call("EVP_EncryptFinal_ex", tag, byref(written))
    call("EVP_CIPHER_CTX_ctrl", GET_TAG, 16, tag)
    return output.raw + tag.raw


for line in sys.stdin.read().splitlines():
    cipher, *fields = line.split(",")
    print(encrypt(cipher, *map(bytes.fromhex, fields)).hex())
